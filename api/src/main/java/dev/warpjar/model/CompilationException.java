package dev.warpjar.model;

/** Source text did not compile at run time. */
public final class CompilationException extends WarpjarException {
  private static final long serialVersionUID = 1;

  private final String log;

  /** Creates one whose message ends with the log. */
  public CompilationException(String explanation, String log) {
    super(explanation + "\n" + log.strip());
    this.log = log;
  }

  /** Returns the compiler's messages, with their files and lines. */
  public String log() {
    return log;
  }
}
