package dev.warpjar.cli.run;

import java.io.PrintWriter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Shows what the fake logs of estimates and of lost output, for as long as a run lasts. */
final class LimitWarnings extends Handler implements AutoCloseable {
  private final Logger log = Logger.getLogger("dev.warpjar.fake.limits");
  private final PrintWriter err;

  LimitWarnings(PrintWriter err) {
    this.err = err;
    log.setLevel(Level.WARNING);
    log.setUseParentHandlers(false);
    log.addHandler(this);
  }

  @Override
  public void publish(LogRecord warning) {
    err.println("warning: " + warning.getMessage());
    flush();
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    log.removeHandler(this);
    log.setUseParentHandlers(true);
  }
}
