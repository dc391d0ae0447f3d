package dev.warpjar.model;

/**
 * Memory that a GPU sets aside for kernels. A limit holds for every user of that GPU in the
 * process. Later releases may add constants.
 */
public enum DeviceLimit {
  /**
   * Each thread's stack: 1 KiB by default. It binds only recursion and {@code alloca}, since the
   * driver makes room for whatever else a kernel needs.
   */
  STACK_BYTES(0),
  /** The buffer of {@code printf}: at least 1 MiB by default. Set it before its first use. */
  PRINTF_BYTES(1),
  /** The heap of {@code malloc}: 8 MiB by default. Set it before its first use. */
  MALLOC_HEAP_BYTES(2);

  private final int code;

  DeviceLimit(int code) {
    this.code = code;
  }

  /** Returns the value of CUDA's {@code CUlimit}. */
  public int code() {
    return code;
  }
}
