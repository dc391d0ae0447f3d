package dev.warpjar.model;

/**
 * A failure of a backend, a device or an area. A caller's own mistake is an {@link
 * IllegalArgumentException}, an {@link IllegalStateException}, an {@link IndexOutOfBoundsException}
 * or a {@link NullPointerException} instead, and a feature that the device lacks is an {@link
 * UnsupportedOperationException}. Messages are for people, and may change.
 */
public class WarpjarException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Creates one whose message gives the cause and the remedy. */
  public WarpjarException(String message) {
    super(message);
  }

  /** Creates one that explains another failure. */
  public WarpjarException(String message, Throwable cause) {
    super(message, cause);
  }
}
