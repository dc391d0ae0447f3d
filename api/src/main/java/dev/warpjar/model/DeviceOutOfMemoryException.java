package dev.warpjar.model;

/** The driver had no room. Nothing else has changed: close something and try again. */
public final class DeviceOutOfMemoryException extends DriverException {
  private static final long serialVersionUID = 1;

  /** Explains the driver's refusal. */
  public DeviceOutOfMemoryException(String explanation, DriverException cause) {
    super(explanation, cause);
  }
}
