package dev.warpjar.model;

/** The CUDA driver's result codes, as {@link DriverException#code} gives them. */
public final class DriverCodes {
  /** An argument is out of range. */
  public static final int INVALID_VALUE = 1;

  /** There is no room for an allocation. */
  public static final int OUT_OF_MEMORY = 2;

  /** The library is the toolkit's stub, not a driver. */
  public static final int STUB_LIBRARY = 34;

  /** The driver sees no device. */
  public static final int NO_DEVICE = 100;

  /** No device has that ordinal. */
  public static final int INVALID_DEVICE = 101;

  /** A module is neither a valid cubin nor PTX. */
  public static final int INVALID_IMAGE = 200;

  /** A module has no code for this device. */
  public static final int NO_BINARY_FOR_GPU = 209;

  /** The JIT compiler refused the PTX. */
  public static final int INVALID_PTX = 218;

  /** The PTX is newer than the driver. */
  public static final int UNSUPPORTED_PTX_VERSION = 222;

  /** A handle is not live, or is of the wrong kind. */
  public static final int INVALID_HANDLE = 400;

  /** A module has no kernel or variable of that name. */
  public static final int NOT_FOUND = 500;

  /** Queued work has not ended. */
  public static final int NOT_READY = 600;

  /** Fatal: a kernel used an address that it does not own. */
  public static final int ILLEGAL_ADDRESS = 700;

  /** A block needs more registers or threads than there are. */
  public static final int LAUNCH_OUT_OF_RESOURCES = 701;

  /** Fatal: a kernel ran past its time limit. */
  public static final int LAUNCH_TIMEOUT = 702;

  /** Fatal: a kernel's {@code assert} failed. */
  public static final int ASSERT = 710;

  /** Fatal: a kernel overran its stack. */
  public static final int HARDWARE_STACK_ERROR = 714;

  /** Fatal: a kernel reached an instruction that cannot run. */
  public static final int ILLEGAL_INSTRUCTION = 715;

  /** Fatal: a kernel made a misaligned access. */
  public static final int MISALIGNED_ADDRESS = 716;

  /** Fatal: a kernel trapped, or failed in another way. */
  public static final int LAUNCH_FAILED = 719;

  /** A cooperative grid has more blocks than can be resident. */
  public static final int COOPERATIVE_LAUNCH_TOO_LARGE = 720;

  /** The device or driver cannot do this. */
  public static final int NOT_SUPPORTED = 801;

  /**
   * Fatal: the backend can no longer reach its device, as when its server has died. This code is
   * Warpjar's own, and not CUDA's.
   */
  public static final int DEVICE_LOST = 10_000;

  private DriverCodes() {}

  /** Tells whether a code leaves the GPU unusable until the process ends. */
  public static boolean isFatal(int code) {
    return switch (code) {
      // Uncorrectable ECC and NVLink errors, after which no result can be trusted.
      case 214, 220, DEVICE_LOST -> true;
      case 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911 -> true;
      default -> false;
    };
  }

  /** Returns a code's name in {@code cuda.h}, or "an error" for a rare or unknown one. */
  public static String name(int code) {
    return switch (code) {
      case INVALID_VALUE -> "CUDA_ERROR_INVALID_VALUE";
      case OUT_OF_MEMORY -> "CUDA_ERROR_OUT_OF_MEMORY";
      case 3 -> "CUDA_ERROR_NOT_INITIALIZED";
      case 4 -> "CUDA_ERROR_DEINITIALIZED";
      case STUB_LIBRARY -> "CUDA_ERROR_STUB_LIBRARY";
      case 36 -> "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER";
      case 46 -> "CUDA_ERROR_DEVICE_UNAVAILABLE";
      case NO_DEVICE -> "CUDA_ERROR_NO_DEVICE";
      case INVALID_DEVICE -> "CUDA_ERROR_INVALID_DEVICE";
      case INVALID_IMAGE -> "CUDA_ERROR_INVALID_IMAGE";
      case 201 -> "CUDA_ERROR_INVALID_CONTEXT";
      case NO_BINARY_FOR_GPU -> "CUDA_ERROR_NO_BINARY_FOR_GPU";
      case 214 -> "CUDA_ERROR_ECC_UNCORRECTABLE";
      case 217 -> "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED";
      case INVALID_PTX -> "CUDA_ERROR_INVALID_PTX";
      case 220 -> "CUDA_ERROR_NVLINK_UNCORRECTABLE";
      case 221 -> "CUDA_ERROR_JIT_COMPILER_NOT_FOUND";
      case UNSUPPORTED_PTX_VERSION -> "CUDA_ERROR_UNSUPPORTED_PTX_VERSION";
      case 223 -> "CUDA_ERROR_JIT_COMPILATION_DISABLED";
      case 224 -> "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY";
      case 226 -> "CUDA_ERROR_CONTAINED";
      case 300 -> "CUDA_ERROR_INVALID_SOURCE";
      case 302 -> "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND";
      case 303 -> "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED";
      case 304 -> "CUDA_ERROR_OPERATING_SYSTEM";
      case INVALID_HANDLE -> "CUDA_ERROR_INVALID_HANDLE";
      case 401 -> "CUDA_ERROR_ILLEGAL_STATE";
      case NOT_FOUND -> "CUDA_ERROR_NOT_FOUND";
      case NOT_READY -> "CUDA_ERROR_NOT_READY";
      case ILLEGAL_ADDRESS -> "CUDA_ERROR_ILLEGAL_ADDRESS";
      case LAUNCH_OUT_OF_RESOURCES -> "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES";
      case LAUNCH_TIMEOUT -> "CUDA_ERROR_LAUNCH_TIMEOUT";
      case 709 -> "CUDA_ERROR_CONTEXT_IS_DESTROYED";
      case ASSERT -> "CUDA_ERROR_ASSERT";
      case HARDWARE_STACK_ERROR -> "CUDA_ERROR_HARDWARE_STACK_ERROR";
      case ILLEGAL_INSTRUCTION -> "CUDA_ERROR_ILLEGAL_INSTRUCTION";
      case MISALIGNED_ADDRESS -> "CUDA_ERROR_MISALIGNED_ADDRESS";
      case 717 -> "CUDA_ERROR_INVALID_ADDRESS_SPACE";
      case 718 -> "CUDA_ERROR_INVALID_PC";
      case LAUNCH_FAILED -> "CUDA_ERROR_LAUNCH_FAILED";
      case COOPERATIVE_LAUNCH_TOO_LARGE -> "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE";
      case 721 -> "CUDA_ERROR_TENSOR_MEMORY_LEAK";
      case 800 -> "CUDA_ERROR_NOT_PERMITTED";
      case NOT_SUPPORTED -> "CUDA_ERROR_NOT_SUPPORTED";
      case 802 -> "CUDA_ERROR_SYSTEM_NOT_READY";
      case 803 -> "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH";
      case 804 -> "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE";
      case 805 -> "CUDA_ERROR_MPS_CONNECTION_FAILED";
      case 806 -> "CUDA_ERROR_MPS_RPC_FAILURE";
      case 807 -> "CUDA_ERROR_MPS_SERVER_NOT_READY";
      case 808 -> "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED";
      case 809 -> "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED";
      case 810 -> "CUDA_ERROR_MPS_CLIENT_TERMINATED";
      case 900 -> "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED";
      case 901 -> "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED";
      case 902 -> "CUDA_ERROR_STREAM_CAPTURE_MERGE";
      case 903 -> "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED";
      case 904 -> "CUDA_ERROR_STREAM_CAPTURE_UNJOINED";
      case 905 -> "CUDA_ERROR_STREAM_CAPTURE_ISOLATION";
      case 906 -> "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT";
      case 907 -> "CUDA_ERROR_CAPTURED_EVENT";
      case 911 -> "CUDA_ERROR_EXTERNAL_DEVICE";
      case 912 -> "CUDA_ERROR_INVALID_CLUSTER_SIZE";
      case 999 -> "CUDA_ERROR_UNKNOWN";
      case DEVICE_LOST -> "DEVICE_LOST";
      default -> "an error";
    };
  }
}
