package dev.warpjar.model;

/** The device or a pool had no room. Nothing else has changed: close something and try again. */
public final class DeviceOutOfMemoryException extends DriverException {
  private static final long serialVersionUID = 1;

  /** Explains a refusal that needed no call to the driver, such as that of a pool's budget. */
  public DeviceOutOfMemoryException(String explanation) {
    super(explanation, DriverCodes.OUT_OF_MEMORY);
  }

  /** Explains the driver's refusal. */
  public DeviceOutOfMemoryException(String explanation, DriverException cause) {
    super(explanation, cause);
  }
}
