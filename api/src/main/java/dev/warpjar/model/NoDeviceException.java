package dev.warpjar.model;

/** No device could be opened. The message gives each backend's reason and remedy. */
public final class NoDeviceException extends WarpjarException {
  private static final long serialVersionUID = 1;

  /** Creates one whose message gives the cause and the remedy. */
  public NoDeviceException(String message) {
    super(message);
  }
}
