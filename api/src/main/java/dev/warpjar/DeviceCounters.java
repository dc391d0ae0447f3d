package dev.warpjar;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.memory.Pools;

/**
 * What a device has been given to do since it was opened. The figures are live and always on, and
 * reading one calls no driver. Work inside a graph counts only as the graph's launch.
 */
public final class DeviceCounters {
  private final Context context;
  private final Pools pools;

  DeviceCounters(Context context, Pools pools) {
    this.context = context;
    this.pools = pools;
  }

  /** Counts the kernels that have been queued. */
  public long launches() {
    return context.meter.launches.sum();
  }

  /** Counts the replays of graphs that have been queued. */
  public long graphLaunches() {
    return context.meter.graphLaunches.sum();
  }

  /** Counts the bytes of the copies from the host that have been queued. */
  public long bytesToDevice() {
    return context.meter.bytesToDevice.sum();
  }

  /** As {@link #bytesToDevice}, to the host. */
  public long bytesToHost() {
    return context.meter.bytesToHost.sum();
  }

  /** As {@link #bytesToDevice}, within the device or from another. */
  public long bytesOnDevice() {
    return context.meter.bytesOnDevice.sum();
  }

  /** Returns the sum of {@link MemoryPool#usedBytes} over the device's pools. */
  public long usedBytes() {
    return pools.usedBytes();
  }

  /** Returns 1 once the GPU has had a fatal fault, after which it has no more. */
  public long faults() {
    return context.isFaulted() ? 1 : 0;
  }
}
