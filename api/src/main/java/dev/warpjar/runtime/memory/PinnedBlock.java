package dev.warpjar.runtime.memory;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.toolkit.LongCalls;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Page-locked host memory as the driver gave it. */
final class PinnedBlock extends TrackedResource {
  final MemorySegment segment;

  private final boolean listed;
  private volatile long deviceAddress;

  private PinnedBlock(Streams streams, MemorySegment segment, boolean listed) {
    super(streams);
    this.segment = segment;
    this.listed = listed;
  }

  static PinnedBlock allocate(Streams streams, long bytes, boolean listed) {
    Context context = streams.context;
    try {
      return context.call(
          () -> {
            MemorySegment segment =
                LongCalls.get(
                    () -> context.driver.allocatePinned(context.handle, Math.max(1, bytes)));
            return context.resources.add(new PinnedBlock(streams, segment, listed));
          });
    } catch (DeviceOutOfMemoryException e) {
      throw new DeviceOutOfMemoryException(
          "Cannot pin " + bytes + " bytes of host memory. Close other pinned buffers, or pin less.",
          e);
    }
  }

  /** Returns where the device sees the first byte. */
  long deviceAddress() {
    if (deviceAddress == 0) {
      MappedMemory mapping =
          context.require(
              DeviceFeature.MAPPED_MEMORY, MappedMemory.class, "copy to a device array instead");
      if (!tryHold()) {
        throw PinnedRange.closedError();
      }
      try {
        deviceAddress = context.call(() -> mapping.deviceAddress(context.handle, segment));
      } finally {
        release();
      }
    }
    return deviceAddress;
  }

  MemorySegment segmentAt(long address, long bytes) {
    return segment.asSlice(address - deviceAddress, bytes);
  }

  @Override
  protected @Nullable String description() {
    return listed ? "pinned buffer of " + segment.byteSize() + " bytes" : null;
  }

  @Override
  protected void destroy() {
    try {
      LongCalls.run(() -> context.driver.freePinned(context.handle, segment));
    } catch (IllegalStateException e) {
      // Freeing it under the native call, such as a channel's read, would corrupt memory.
      Log.warn("A pinned buffer stays allocated, since a native call used it as it was closed.");
    }
  }
}
