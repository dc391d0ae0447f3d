package dev.warpjar.model;

import java.util.List;

/**
 * A kernel or the hardware failed, and the GPU is lost to this process. Every later call on any
 * {@code Device} of that GPU throws this with the same cause; closing still works.
 */
public final class DeviceFaultException extends DriverException {
  private static final long serialVersionUID = 1;

  private final String[] recentLaunches;

  /** Explains the first fatal error that the driver reported. */
  public DeviceFaultException(
      String explanation, DriverException cause, List<String> recentLaunches) {
    super(explanation, cause);
    this.recentLaunches = recentLaunches.toArray(String[]::new);
  }

  /** Returns each stream's last launches before the fault was noticed, oldest first. */
  public List<String> recentLaunches() {
    return List.of(recentLaunches);
  }
}
