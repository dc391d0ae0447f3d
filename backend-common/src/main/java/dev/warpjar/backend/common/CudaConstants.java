package dev.warpjar.backend.common;

/** The flags and sizes that both real backends give the driver. */
public final class CudaConstants {
  /** The room for a device's name. */
  public static final int DEVICE_NAME_BYTES = 256;

  /**
   * {@code CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP}: the memory counts as pinned in
   * every context, and has a device address.
   */
  public static final int HOST_ALLOC_FLAGS = 3;

  /** {@code CU_STREAM_NON_BLOCKING}. */
  public static final int STREAM_NON_BLOCKING = 1;

  /** {@code CU_STREAM_CAPTURE_MODE_RELAXED}. */
  public static final int STREAM_CAPTURE_MODE_RELAXED = 2;

  /** {@code CU_MEM_ALLOCATION_TYPE_PINNED}. */
  public static final int MEM_ALLOCATION_TYPE_PINNED = 1;

  /** {@code CU_MEM_LOCATION_TYPE_DEVICE}. */
  public static final int MEM_LOCATION_TYPE_DEVICE = 1;

  /** {@code CU_MEMORYTYPE_HOST}. */
  public static final int MEMORYTYPE_HOST = 1;

  /** {@code CU_MEMORYTYPE_DEVICE}. */
  public static final int MEMORYTYPE_DEVICE = 2;

  /** {@code CU_POINTER_ATTRIBUTE_DEVICE_POINTER}. */
  public static final int POINTER_ATTRIBUTE_DEVICE_POINTER = 3;

  /** {@code CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES}. */
  public static final int POOL_ALLOW_INTERNAL_DEPENDENCIES = 3;

  /** {@code CU_MEMPOOL_ATTR_RELEASE_THRESHOLD}. */
  public static final int POOL_RELEASE_THRESHOLD = 4;

  /** {@code CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT}. */
  public static final int POOL_RESERVED_BYTES = 5;

  /** The JDK recompiles a method handle, under locks, at its 128th call. */
  public static final int CALLS_TO_SETTLE_A_HANDLE = 130;

  private static final int EVENT_DISABLE_TIMING = 2;

  private CudaConstants() {}

  /** Returns the flags of {@code cuEventCreate}. */
  public static int eventFlags(boolean timed) {
    return timed ? 0 : EVENT_DISABLE_TIMING;
  }
}
