package dev.warpjar.spi;

/**
 * A fact that Warpjar asks about a device. Each stands for the {@code CU_DEVICE_ATTRIBUTE_} of its
 * name, in bytes or a count, or 1 for true. Later releases may add constants.
 */
public enum DeviceAttribute {
  MAX_THREADS_PER_BLOCK(1),
  MAX_BLOCK_DIM_X(2),
  MAX_BLOCK_DIM_Y(3),
  MAX_BLOCK_DIM_Z(4),
  MAX_GRID_DIM_X(5),
  MAX_GRID_DIM_Y(6),
  MAX_GRID_DIM_Z(7),
  MAX_SHARED_MEMORY_PER_BLOCK(8),
  TOTAL_CONSTANT_MEMORY(9),
  WARP_SIZE(10),
  MAX_REGISTERS_PER_BLOCK(12),
  MULTIPROCESSOR_COUNT(16),
  INTEGRATED(18),
  MAX_THREADS_PER_MULTIPROCESSOR(39),
  COMPUTE_CAPABILITY_MAJOR(75),
  COMPUTE_CAPABILITY_MINOR(76),
  MAX_SHARED_MEMORY_PER_MULTIPROCESSOR(81),
  MAX_REGISTERS_PER_MULTIPROCESSOR(82),
  COOPERATIVE_LAUNCH(95),
  MAX_SHARED_MEMORY_PER_BLOCK_OPTIN(97),
  MAX_BLOCKS_PER_MULTIPROCESSOR(106),
  MEMORY_POOLS_SUPPORTED(115),
  CLUSTER_LAUNCH(120);

  private final int code;

  DeviceAttribute(int code) {
    this.code = code;
  }

  /** Returns the value of the {@code CUdevice_attribute} of the same name. */
  public int code() {
    return code;
  }
}
