package dev.warpjar.spi;

import dev.warpjar.model.DeviceLimit;

/** The optional feature of changing the memory that a context sets aside for kernels. */
public interface ContextLimits {
  /** Returns a limit in bytes: {@code cuCtxGetLimit}. */
  long limit(long context, DeviceLimit limit);

  /**
   * Changes a limit, perhaps rounded up: {@code cuCtxSetLimit}. It may wait for all of the device's
   * work. It fails with {@code INVALID_VALUE} for too large a stack, or after the launch of a
   * kernel that uses the buffer or the heap, and may fail with {@code OUT_OF_MEMORY}.
   */
  void setLimit(long context, DeviceLimit limit, long bytes);
}
