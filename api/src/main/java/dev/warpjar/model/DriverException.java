package dev.warpjar.model;

/**
 * A call that the driver refused. Unless this is a {@link DeviceFaultException}, the device is
 * still usable. Later releases may add subclasses.
 */
public sealed class DriverException extends WarpjarException
    permits DeviceFaultException, DeviceOutOfMemoryException, LaunchException, ModuleLoadException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String call;
  private final String detail;

  /**
   * Creates what a backend throws.
   *
   * @param code the driver's {@code CUresult}; see {@link DriverCodes}
   * @param call the driver function, such as {@code cuMemAlloc}
   * @param detail what else the backend knows, such as a JIT log; may be empty
   */
  public DriverException(int code, String call, String detail) {
    super(describe(code, call, detail));
    this.code = code;
    this.call = call;
    this.detail = detail;
  }

  DriverException(String explanation, DriverException cause) {
    super(explanation + "\n" + describe(cause.code, cause.call, cause.detail), cause);
    this.code = cause.code;
    this.call = cause.call;
    this.detail = cause.detail;
  }

  DriverException(String explanation, int code) {
    super(explanation);
    this.code = code;
    this.call = "";
    this.detail = "";
  }

  private static String describe(int code, String call, String detail) {
    String status = call + " returned " + DriverCodes.name(code) + " (" + code + ")";
    return detail.isBlank() ? status : status + ": " + detail.strip();
  }

  /** Returns the driver's {@code CUresult}. */
  public int code() {
    return code;
  }

  /** Returns the driver function that failed, or an empty string if none was called. */
  public String call() {
    return call;
  }

  /** Returns what the backend added to the code, or an empty string. */
  public String detail() {
    return detail;
  }
}
