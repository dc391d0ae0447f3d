package dev.warpjar.runtime.launch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.LaunchException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.simulation.PassedArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The launch that is being put together on one stream, under its lock. This is the hot path: it
 * allocates only to grow. The native block holds a pointer for each argument, then the values.
 */
public final class ArgumentBlock implements KernelLaunch, PassedArrays {
  private static final int FIRST_CAPACITY = 256;
  private static final Dim3 ONE = Dim3.of(1);
  private static final Dim3 NO_CLUSTER = Dim3.of(0);

  private final WorkQueue queue;
  private final Context context;
  private final @Nullable List<Passed> arrays;
  private final @Nullable DependentLauncher dependentLauncher;
  private @Nullable CooperativeLauncher cooperativeLauncher;
  private @Nullable ClusterLauncher clusterLauncher;
  private MemorySegment memory = MemorySegment.NULL;
  private @Nullable LoadedKernel kernel;
  private Dim3 grid = ONE;
  private Dim3 block = ONE;
  private int sharedBytes;
  private int openCalls;

  public ArgumentBlock(WorkQueue queue) {
    this.queue = queue;
    this.context = queue.context;
    this.dependentLauncher =
        context.caps.supports(DeviceFeature.DEPENDENT_LAUNCH)
            ? context.driver.feature(DependentLauncher.class).orElse(null)
            : null;
    this.arrays =
        context.simulator != null && context.simulator.isStrict() ? new ArrayList<>() : null;
  }

  /** Takes the stream's lock and zeroes the arguments. Unless this throws, {@link #end} follows. */
  public void begin(LoadedKernel next) {
    if (next.module.context != context) {
      throw new IllegalArgumentException(
          "The kernel and the stream belong to different Devices. Take both from one.");
    }
    queue.begin();
    try {
      if (!next.module.tryUseOn(queue)) {
        throw next.module.closedError();
      }
      if (next != kernel) {
        layOut(next);
      }
      int[] offsets = next.offsets;
      for (int at = offsets[0]; at < offsets[offsets.length - 1]; at += Long.BYTES) {
        memory.set(JAVA_LONG, at, 0);
      }
      if (arrays != null) {
        arrays.clear();
      }
      openCalls++;
    } catch (RuntimeException | Error e) {
      queue.end();
      throw e;
    }
  }

  private void layOut(LoadedKernel next) {
    int count = next.sizes.length;
    if (memory.byteSize() < next.offsets[count]) {
      // Freed by the collector: closing a shared arena costs tens of microseconds.
      memory = Arena.ofAuto().allocate(Math.max(FIRST_CAPACITY, next.offsets[count]), Long.BYTES);
    }
    for (int i = 0; i < count; i++) {
      memory.setAtIndex(JAVA_LONG, i, memory.address() + next.offsets[i]);
    }
    kernel = next;
  }

  public MemorySegment memory() {
    return memory;
  }

  /** Returns where in {@link #memory} some bytes of an argument go. */
  public int locate(int index, int offset, int bytes) {
    LoadedKernel current = kernel();
    return current.offsets[index] + Objects.checkFromIndexSize(offset, bytes, current.sizes[index]);
  }

  public boolean isOnDeviceOf(Region region) {
    return region.owner.context == context;
  }

  /** Notes that the launch uses some memory. Returns false if that is closed. */
  public boolean tryUse(Region region) {
    region.owner.markExported(); // A kernel may store the address for later kernels.
    region.noteIn(queue.capture());
    return region.owner.tryUseOn(queue);
  }

  /** Notes the extent of an array whose address has been written, if the driver asks for that. */
  public void noteArray(int index, int offset, Region region) {
    if (arrays != null) {
      arrays.add(new Passed(index, offset, region.bytes()));
    }
  }

  @Override
  public List<Passed> arrays() {
    return arrays == null ? List.of() : arrays;
  }

  @SuppressWarnings("ReferenceEquality")
  public void launch(
      Dim3 blocks,
      Dim3 threads,
      int dynamicSharedBytes,
      boolean cooperative,
      boolean dependent,
      @Nullable Dim3 cluster) {
    if (!isOpenOnThisThread()) {
      throw new IllegalStateException("The call has ended. Begin another for each launch.");
    }
    if (blocks.x() == 0 || blocks.y() == 0 || blocks.z() == 0) {
      return;
    }
    LoadedKernel current = kernel();
    if (grid != blocks || block != threads) { // As in RecentLaunches.
      grid = blocks;
      block = threads;
    }
    sharedBytes = dynamicSharedBytes;
    if (dynamicSharedBytes > 0) {
      current.allowSharedBytes(dynamicSharedBytes);
    }
    Capture capture = queue.capture();
    if (capture == null) {
      context.meter.requireNoTrialHere();
    }
    boolean mustFollow = queue.reusesBusyMemory && capture == null;
    try {
      long stream = queue.target();
      Timing timing = queue.startTiming(true);
      if (dependent && !cooperative && !mustFollow && dependentLauncher != null) {
        dependentLauncher.launchDependent(
            context.handle, stream, current.handle, this, cluster != null ? cluster : NO_CLUSTER);
      } else if (cluster != null) {
        clusterLauncher()
            .launchInClusters(context.handle, stream, current.handle, this, cluster, cooperative);
      } else if (cooperative) {
        cooperativeLauncher().launchCooperative(context.handle, stream, current.handle, this);
      } else {
        context.driver.launch(context.handle, stream, current.handle, this);
      }
      if (capture == null) {
        context.meter.onLaunch(timing, current.label);
      }
    } catch (DriverException e) {
      throw refusal(context.explain(e), cooperative, cluster);
    }
    if (mustFollow) {
      queue.reusesBusyMemory = false;
    }
    if (capture != null) {
      capture.noteKernel(current.signature().name(), current.label);
    } else {
      queue.recent.add(current.label, blocks, threads);
      Events.launch(context, current.label, blocks, threads, dynamicSharedBytes);
    }
  }

  private CooperativeLauncher cooperativeLauncher() {
    if (cooperativeLauncher == null) {
      cooperativeLauncher =
          context.require(
              DeviceFeature.COOPERATIVE_LAUNCH,
              CooperativeLauncher.class,
              "launch each phase by itself instead of a cooperative launch");
    }
    return cooperativeLauncher;
  }

  private ClusterLauncher clusterLauncher() {
    if (clusterLauncher == null) {
      clusterLauncher =
          context.require(
              DeviceFeature.CLUSTER_LAUNCH, ClusterLauncher.class, "use a kernel without clusters");
    }
    return clusterLauncher;
  }

  private DriverException refusal(DriverException e, boolean cooperative, @Nullable Dim3 cluster) {
    if (!Context.isUnexplained(e)) {
      return e;
    }
    String reason = new LaunchDiagnosis(context.caps, kernel(), this).reason(cooperative, cluster);
    return new LaunchException("Cannot launch " + kernel().label + ": " + reason, e);
  }

  public boolean isOpenOnThisThread() {
    return queue.isBegunHere() && openCalls > 0;
  }

  public void end() {
    openCalls--;
    queue.end();
  }

  private LoadedKernel kernel() {
    return Objects.requireNonNull(kernel, "no launch has begun");
  }

  @Override
  public Dim3 grid() {
    return grid;
  }

  @Override
  public Dim3 block() {
    return block;
  }

  @Override
  public int sharedBytes() {
    return sharedBytes;
  }

  @Override
  public KernelSignature signature() {
    return kernel().signature();
  }

  @Override
  public long kernelParams() {
    return memory.address();
  }

  @Override
  public MemorySegment argument(int index) {
    return memory.asSlice(locate(index, 0, 0), kernel().sizes[index]).asReadOnly();
  }
}
