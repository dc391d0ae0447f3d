package dev.warpjar.runtime.launch;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.model.Occupancy;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.spi.ClusterOccupancy;
import java.util.List;

/** One of the driver's functions, and where its arguments go in an {@link ArgumentBlock}. */
public final class LoadedKernel {
  final LoadedModule module;
  final long handle;
  final String label;

  /** Where each argument starts, after the table of pointers, and where the last one ends. */
  final int[] offsets;

  final int[] sizes;

  private final Context context;
  private final KernelSignature signature;

  // The dynamic shared memory that needs no question to the driver. Written under the module's
  // monitor. Once a user has set the limit, it is the largest int.
  private volatile int sharedBytesSettled;

  LoadedKernel(LoadedModule module, KernelSignature signature, long handle) {
    this.module = module;
    this.context = module.context;
    this.signature = signature;
    this.handle = handle;
    this.label = module.request().area().name() + "." + CppNames.of(signature.name());
    List<KernelParameter> parameters = signature.parameters();
    this.sizes = parameters.stream().mapToInt(KernelParameter::sizeBytes).toArray();
    this.offsets = new int[sizes.length + 1];
    offsets[0] = sizes.length * Long.BYTES;
    for (int i = 0; i < sizes.length; i++) {
      offsets[i + 1] = Math.addExact(offsets[i], Math.ceilDiv(sizes[i], Long.BYTES) * Long.BYTES);
    }
  }

  public KernelSignature signature() {
    return signature;
  }

  public int attribute(FunctionAttribute attribute) {
    return module.call(() -> context.driver.functionAttribute(context.handle, handle, attribute));
  }

  public void setAttribute(FunctionAttribute attribute, int value) {
    if (!attribute.isSettable()) {
      throw new IllegalArgumentException(
          attribute + " is fixed when the kernel is compiled. Change the source or nvcc's flags.");
    }
    try {
      int _ =
          module.call(
              () -> {
                context.driver.setFunctionAttribute(context.handle, handle, attribute, value);
                if (attribute == FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES) {
                  sharedBytesSettled = Integer.MAX_VALUE;
                }
                return value;
              });
    } catch (DriverException e) {
      if (e.code() != DriverCodes.INVALID_VALUE) {
        throw e;
      }
      throw new IllegalArgumentException(
          "%s refused %d for %s of %s. %s"
              .formatted(context.caps.name(), value, attribute, label, validValues(attribute)),
          e);
    }
  }

  /** Raises the limit of 48 KB as far as a launch needs, if the device has that much. */
  void allowSharedBytes(int bytes) {
    if (bytes > sharedBytesSettled) {
      int _ = module.call(() -> raiseSharedLimit(bytes));
    }
  }

  private int raiseSharedLimit(int bytes) {
    FunctionAttribute limit = FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int allowed = attribute(limit);
    if (bytes > Math.max(allowed, sharedBytesSettled) && bytes <= largestDynamicShared()) {
      context.driver.setFunctionAttribute(context.handle, handle, limit, bytes);
      allowed = bytes;
    }
    sharedBytesSettled = Math.max(allowed, sharedBytesSettled);
    return allowed;
  }

  private String validValues(FunctionAttribute attribute) {
    return switch (attribute) {
      case MAX_DYNAMIC_SHARED_SIZE_BYTES -> "Give 0 to " + largestDynamicShared() + ".";
      case PREFERRED_SHARED_MEMORY_CARVEOUT -> "Give a percentage, or -1.";
      default -> "Clusters need capability 9.0, and a size fixed in the source cannot change.";
    };
  }

  int largestDynamicShared() {
    return context.caps.maxSharedBytesPerBlockOptIn()
        - attribute(FunctionAttribute.SHARED_SIZE_BYTES);
  }

  public Occupancy occupancy(int blockThreads, int sharedBytes) {
    if (blockThreads < 1 || sharedBytes < 0) {
      throw new IllegalArgumentException(
          "A block of %d threads and %d shared bytes cannot exist. Give at least 1 and 0."
              .formatted(blockThreads, sharedBytes));
    }
    allowSharedBytes(sharedBytes);
    DeviceCaps caps = context.caps;
    // The driver's calculator looks only at the hardware, not at a kernel's launch bounds.
    int blocks =
        blockThreads > attribute(FunctionAttribute.MAX_THREADS_PER_BLOCK)
            ? 0
            : module.call(
                () ->
                    context.driver.residentBlocks(
                        context.handle, handle, blockThreads, sharedBytes));
    double threads =
        (double) blocks * Math.ceilDiv(blockThreads, caps.warpSize()) * caps.warpSize();
    return new Occupancy(
        blocks, blocks * caps.multiprocessorCount(), threads / caps.maxThreadsPerMultiprocessor());
  }

  public Occupancy occupancy(int blockThreads, int sharedBytes, Dim3 cluster) {
    ClusterOccupancy calculator =
        context.require(
            DeviceFeature.CLUSTER_OCCUPANCY,
            ClusterOccupancy.class,
            "ask about blocks without clusters");
    if (cluster.count() == 0) {
      throw new IllegalArgumentException(
          "A cluster of " + cluster + " has no blocks. Give at least 1 in each dimension.");
    }
    Occupancy alone = occupancy(blockThreads, sharedBytes);
    if (alone.blocksPerDevice() == 0) {
      return alone;
    }
    try {
      int blocks =
          (int) cluster.count()
              * module.call(
                  () ->
                      calculator.residentClusters(
                          context.handle, handle, blockThreads, sharedBytes, cluster));
      return new Occupancy(
          Math.ceilDiv(blocks, context.caps.multiprocessorCount()),
          blocks,
          alone.fraction() * blocks / alone.blocksPerDevice());
    } catch (DriverException e) {
      if (!Context.isUnexplained(e)) {
        throw e;
      }
      throw new IllegalArgumentException(
          "%s cannot run in clusters of %s. Use at most 8 blocks, or the size that its source requires."
              .formatted(label, cluster),
          e);
    }
  }

  public int suggestedBlockSize(int sharedBytes) {
    int warp = context.caps.warpSize();
    int limit = attribute(FunctionAttribute.MAX_THREADS_PER_BLOCK);
    int best = 0;
    int mostResident = 0;
    for (int warps = Math.ceilDiv(limit, warp); warps > 0; warps--) {
      int size = Math.min(limit, warps * warp);
      int resident = size * occupancy(size, sharedBytes).blocksPerMultiprocessor();
      if (resident > mostResident) {
        best = size;
        mostResident = resident;
      }
    }
    if (best == 0) {
      throw new IllegalArgumentException(
          "No block of %s fits with %d bytes of dynamic shared memory. Use less: %d at most."
              .formatted(label, sharedBytes, largestDynamicShared()));
    }
    return best;
  }
}
