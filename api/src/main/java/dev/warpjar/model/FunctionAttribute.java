package dev.warpjar.model;

/** A property of a loaded kernel. Later releases may add constants. */
public enum FunctionAttribute {
  /** The largest block that the kernel can be launched with on this device. */
  MAX_THREADS_PER_BLOCK(0, false),
  /** Statically declared shared memory per block. */
  SHARED_SIZE_BYTES(1, false),
  /** The user's constant memory that the kernel needs. */
  CONST_SIZE_BYTES(2, false),
  /** Local memory per thread. */
  LOCAL_SIZE_BYTES(3, false),
  /** Registers per thread. */
  NUM_REGISTERS(4, false),
  /** The PTX target that the kernel was compiled for, as major × 10 + minor. */
  PTX_VERSION(5, false),
  /** The architecture of the kernel's machine code, as major × 10 + minor. */
  BINARY_VERSION(6, false),
  /** 1 if the kernel was assembled with {@code -dlcm=ca}, else 0. */
  CACHE_MODE_CA(7, false),
  /** The most dynamic shared memory that a launch may ask for. */
  MAX_DYNAMIC_SHARED_SIZE_BYTES(8, true),
  /** The percentage of the L1 cache to prefer as shared memory, or -1 for the driver's choice. */
  PREFERRED_SHARED_MEMORY_CARVEOUT(9, true),
  /** 1 if a launch must name a cluster size, else 0. */
  CLUSTER_SIZE_MUST_BE_SET(10, false),
  /** The cluster's width in blocks, or 0 where none is required. */
  REQUIRED_CLUSTER_WIDTH(11, true),
  /** The cluster's height in blocks, or 0 where none is required. */
  REQUIRED_CLUSTER_HEIGHT(12, true),
  /** The cluster's depth in blocks, or 0 where none is required. */
  REQUIRED_CLUSTER_DEPTH(13, true),
  /** 1 to allow clusters larger than every device supports, else 0. */
  NON_PORTABLE_CLUSTER_SIZE_ALLOWED(14, true),
  /** How a cluster's blocks are placed: 0 by default, 1 spread, 2 balanced by load. */
  CLUSTER_SCHEDULING_POLICY_PREFERENCE(15, true);

  private final int code;
  private final boolean settable;

  FunctionAttribute(int code, boolean settable) {
    this.code = code;
    this.settable = settable;
  }

  /** Returns the value of the matching {@code CUfunction_attribute}. */
  public int code() {
    return code;
  }

  /** Tells whether a program may change this attribute. */
  public boolean isSettable() {
    return settable;
  }
}
