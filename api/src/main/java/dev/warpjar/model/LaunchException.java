package dev.warpjar.model;

/** The driver refused a launch, so nothing ran. The message names the limit that it broke. */
public final class LaunchException extends DriverException {
  private static final long serialVersionUID = 1;

  /** Explains the driver's refusal. */
  public LaunchException(String explanation, DriverException cause) {
    super(explanation, cause);
  }
}
