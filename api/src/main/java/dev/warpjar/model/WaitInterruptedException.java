package dev.warpjar.model;

/**
 * A thread was interrupted while it waited for queued work. The work goes on, nothing was copied,
 * and the thread's interrupt status stays set.
 */
public final class WaitInterruptedException extends WarpjarException {
  private static final long serialVersionUID = 1;

  /** Creates one with its usual message. */
  public WaitInterruptedException() {
    super("Interrupted while waiting for the device. The queued work goes on.");
  }
}
