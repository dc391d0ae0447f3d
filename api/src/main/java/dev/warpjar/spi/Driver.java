package dev.warpjar.spi;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.CudaVersion;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.UUID;

/**
 * The CUDA driver API, cut down to what Warpjar needs. Each method names the function it stands
 * for.
 *
 * <p>Any thread may call any method at any time. One that takes a context makes its call in it, and
 * leaves the thread's current context as it was. A failure is a plain {@link DriverException} with
 * the driver's code; Warpjar classifies and explains it. A backend that can no longer reach its
 * device gives {@code DriverCodes.DEVICE_LOST}. Handles are never zero. Warpjar passes only live
 * handles, positive sizes and ranges within their allocations, and makes one call at a time on each
 * stream.
 *
 * <p>Later releases add only default methods, and optional features that {@link #feature} asks for.
 *
 * <p>No method waits for a stream: Warpjar polls {@link #isStreamDone} and {@link #isEventDone}.
 */
public interface Driver {
  /** Returns the newest CUDA release that the driver supports: {@code cuDriverGetVersion}. */
  CudaVersion version();

  /** Tells whether {@link #loadModule} takes cubins. If not, it is always given PTX. */
  boolean acceptsCubins();

  /** Tells whether addresses and handles are CUDA's own, so that other libraries can use them. */
  default boolean hasNativeHandles() {
    return false;
  }

  /** Returns an optional feature, such as {@link CooperativeLauncher}, if this driver has it. */
  default <T> Optional<T> feature(Class<T> type) {
    return type.isInstance(this) ? Optional.of(type.cast(this)) : Optional.empty();
  }

  // Devices

  /** Counts the devices: {@code cuDeviceGetCount}. */
  int deviceCount();

  /** Returns a device's name: {@code cuDeviceGetName}. */
  String deviceName(int ordinal);

  /** Returns a device's UUID, its first byte the most significant: {@code cuDeviceGetUuid}. */
  UUID deviceUuid(int ordinal);

  /** Returns the size of a device's memory: {@code cuDeviceTotalMem}. */
  long deviceMemoryBytes(int ordinal);

  /** Returns a fact about a device, or 0 for one it does not know: {@code cuDeviceGetAttribute}. */
  int deviceAttribute(int ordinal, DeviceAttribute attribute);

  /** Returns the device's primary context: {@code cuDevicePrimaryCtxRetain}. */
  long retainContext(int ordinal);

  /** Undoes one {@link #retainContext}: {@code cuDevicePrimaryCtxRelease}. */
  void releaseContext(int ordinal);

  // Memory

  /** Returns the address of new device memory, aligned to 256 bytes: {@code cuMemAlloc}. */
  long allocate(long context, long bytes);

  /** Frees device memory that no queued work uses: {@code cuMemFree}. */
  void free(long context, long address);

  /** Returns the device memory not yet allocated: {@code cuMemGetInfo}. */
  long freeMemoryBytes(long context);

  /** Returns new page-locked host memory that any thread may access: {@code cuMemHostAlloc}. */
  MemorySegment allocatePinned(long context, long bytes);

  /**
   * Frees a whole segment from {@link #allocatePinned} and ends its scope, so that later access
   * throws: {@code cuMemFreeHost}.
   */
  void freePinned(long context, MemorySegment pinned);

  /** Queues a copy from memory of {@link #allocatePinned}: {@code cuMemcpyHtoDAsync}. */
  void copyToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes);

  /** Queues a copy into memory of {@link #allocatePinned}: {@code cuMemcpyDtoHAsync}. */
  void copyToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes);

  /** Queues a copy between ranges that do not overlap: {@code cuMemcpyDtoDAsync}. */
  void copyOnDevice(long context, long stream, long destination, long source, long bytes);

  /**
   * Queues a fill of {@code count} elements of 1, 2, 4 or 8 bytes with the low bytes of {@code
   * bits}: {@code cuMemsetD8Async} and its kin. CUDA has none for 8 bytes.
   */
  void fill(long context, long stream, long address, long bits, int elementBytes, long count);

  // Modules

  /**
   * Loads a cubin, or PTX that ends in a zero byte: {@code cuModuleLoadDataEx}. A refusal carries
   * the JIT log as its detail.
   */
  long loadModule(long context, byte[] image);

  /** Unloads a module that no queued work uses: {@code cuModuleUnload}. */
  void unloadModule(long context, long module);

  /** Finds a kernel, or fails with {@code NOT_FOUND}: {@code cuModuleGetFunction}. */
  long function(long context, long module, String name);

  /** Where a {@code __device__} or {@code __constant__} variable lives, and its size. */
  record Variable(long address, long bytes) {}

  /** Finds a variable, or fails with {@code NOT_FOUND}: {@code cuModuleGetGlobal}. */
  Variable variable(long context, long module, String name);

  /** Reads a kernel's attribute: {@code cuFuncGetAttribute}. */
  int functionAttribute(long context, long function, FunctionAttribute attribute);

  /** Changes a settable attribute: {@code cuFuncSetAttribute}. */
  void setFunctionAttribute(long context, long function, FunctionAttribute attribute, int value);

  /**
   * Counts the blocks that fit on one multiprocessor: {@code
   * cuOccupancyMaxActiveBlocksPerMultiprocessor}.
   */
  int residentBlocks(long context, long function, int blockThreads, int sharedBytes);

  /**
   * Queues a kernel, or refuses a shape beyond the device's or the kernel's limits: {@code
   * cuLaunchKernel}. Allocates nothing on the Java heap.
   */
  void launch(long context, long stream, long function, KernelLaunch launch);

  // Streams and events

  /** Creates a stream with {@code CU_STREAM_NON_BLOCKING}: {@code cuStreamCreate}. */
  long createStream(long context);

  /** Destroys a stream whose work has ended: {@code cuStreamDestroy}. */
  void destroyStream(long context, long stream);

  /**
   * Tells whether all of a stream's work has ended, or reports its fault: {@code cuStreamQuery}.
   */
  boolean isStreamDone(long context, long stream);

  /** Creates an event, which measures time only if asked to: {@code cuEventCreate}. */
  long createEvent(long context, boolean timed);

  /** Destroys an event; waits already queued on it still hold: {@code cuEventDestroy}. */
  void destroyEvent(long context, long event);

  /** Makes an event stand for the work queued on a stream so far: {@code cuEventRecord}. */
  void recordEvent(long context, long stream, long event);

  /**
   * Holds a stream's later work until the work that the event now stands for has ended: {@code
   * cuStreamWaitEvent}.
   */
  void waitForEvent(long context, long stream, long event);

  /** Tells whether the work that an event stands for has ended: {@code cuEventQuery}. */
  boolean isEventDone(long context, long event);

  /** Returns the time between two timed events that are done: {@code cuEventElapsedTime}. */
  float elapsedMillis(long context, long start, long end);
}
