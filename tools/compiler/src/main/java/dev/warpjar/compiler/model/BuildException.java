package dev.warpjar.compiler.model;

/** A build cannot go on. The message is for the user: it names the cause and the remedy. */
public final class BuildException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Reports a fault in the sources, the settings or the toolkit. */
  public BuildException(String message) {
    super(message);
  }

  /** Reports a fault that another exception revealed. */
  public BuildException(String message, Throwable cause) {
    super(message, cause);
  }
}
