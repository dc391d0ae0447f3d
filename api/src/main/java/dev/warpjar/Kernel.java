package dev.warpjar;

import static dev.warpjar.model.FunctionAttribute.BINARY_VERSION;
import static dev.warpjar.model.FunctionAttribute.CACHE_MODE_CA;
import static dev.warpjar.model.FunctionAttribute.CONST_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.LOCAL_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_THREADS_PER_BLOCK;
import static dev.warpjar.model.FunctionAttribute.NUM_REGISTERS;
import static dev.warpjar.model.FunctionAttribute.PTX_VERSION;
import static dev.warpjar.model.FunctionAttribute.SHARED_SIZE_BYTES;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.model.KernelAttributes;
import dev.warpjar.model.LaunchException;
import dev.warpjar.model.Occupancy;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.runtime.launch.LoadedKernel;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link KernelModule}, usable while that is open. */
public final class Kernel {
  final KernelModule module;
  final LoadedKernel loaded;

  Kernel(KernelModule module, LoadedKernel loaded) {
    this.module = module;
    this.loaded = loaded;
  }

  /** Returns the kernel's name and parameters. */
  public KernelSignature signature() {
    return loaded.signature();
  }

  /**
   * Queues the kernel. This boxes its arguments, which a generated method does not. Each must have
   * its parameter's exact width, since nothing is widened or guessed:
   *
   * <ul>
   *   <li>an integer takes a {@code Byte} or {@code Boolean}, a {@code Short}, an {@code Integer}
   *       or a {@code Long};
   *   <li>a floating-point number takes a {@code Float} or a {@code Double}, or a {@code Short}
   *       with the bits of a 16-bit one;
   *   <li>a pointer takes a {@link DeviceArray} or null, and so does a 64-bit integer, which is how
   *       PTX declares most pointers;
   *   <li>a struct takes a {@code byte[]} or a {@code MemorySegment} of its size, or any of the
   *       above that has it. A {@code CUtensorMap} takes a {@link TensorMap}.
   * </ul>
   *
   * @throws IllegalArgumentException naming the parameter, if the arguments do not fit
   * @throws LaunchException naming the limit, if the driver refuses the shape
   */
  @SuppressWarnings("exports")
  public void launch(Launch launch, @Nullable Object... arguments) {
    try (BindingV1.Call call = BindingV1.begin(this, launch)) {
      BoxedArguments.write(call, signature(), arguments);
      call.launch();
    }
  }

  /** Reads one attribute. */
  public int attribute(FunctionAttribute attribute) {
    module.checkOpen();
    return loaded.attribute(attribute);
  }

  /**
   * Changes an attribute for later launches, through every module that shares this code.
   *
   * @throws IllegalArgumentException if the attribute is not settable or the value is out of range
   */
  public void setAttribute(FunctionAttribute attribute, int value) {
    module.checkOpen();
    loaded.setAttribute(attribute, value);
  }

  /** Reads the main attributes. */
  public KernelAttributes attributes() {
    return new KernelAttributes(
        attribute(MAX_THREADS_PER_BLOCK),
        attribute(SHARED_SIZE_BYTES),
        attribute(MAX_DYNAMIC_SHARED_SIZE_BYTES),
        attribute(CONST_SIZE_BYTES),
        attribute(LOCAL_SIZE_BYTES),
        attribute(NUM_REGISTERS),
        capability(attribute(PTX_VERSION)),
        capability(attribute(BINARY_VERSION)),
        attribute(CACHE_MODE_CA) != 0);
  }

  private static ComputeCapability capability(int version) {
    return new ComputeCapability(version / 10, version % 10);
  }

  /**
   * Tells how many blocks of this size, with this much dynamic shared memory, are resident at once.
   *
   * @throws IllegalArgumentException if there are no threads or the bytes are negative
   */
  public Occupancy occupancy(int blockThreads, int sharedBytes) {
    module.checkOpen();
    return loaded.occupancy(blockThreads, sharedBytes);
  }

  /**
   * As {@link #occupancy(int, int)}, in clusters of this many blocks. A cluster needs
   * multiprocessors that are near each other, so fewer may fit.
   *
   * @throws IllegalArgumentException also if the kernel cannot run in such clusters
   * @throws UnsupportedOperationException without {@link
   *     dev.warpjar.model.DeviceFeature#CLUSTER_OCCUPANCY}
   */
  public Occupancy occupancy(int blockThreads, int sharedBytes, Dim3 cluster) {
    module.checkOpen();
    return loaded.occupancy(blockThreads, sharedBytes, cluster);
  }

  /**
   * Returns the largest block size that keeps the most threads resident.
   *
   * @throws IllegalArgumentException if no block fits with this much dynamic shared memory
   */
  public int suggestedBlockSize(int sharedBytes) {
    module.checkOpen();
    return loaded.suggestedBlockSize(sharedBytes);
  }

  @Override
  public String toString() {
    return CppNames.declaration(signature());
  }
}
