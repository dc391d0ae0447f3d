package dev.warpjar.backend.common;

import dev.warpjar.spi.Probe;

/** Ends a probe early with what it will report. */
public final class UnusableException extends Exception {
  private static final long serialVersionUID = 1;

  private final String remedy;

  /** Takes the two clauses of a {@link Probe.Missing}. */
  public UnusableException(String reason, String remedy) {
    super(reason);
    this.remedy = remedy;
  }

  Probe.Missing toProbe() {
    return new Probe.Missing(String.valueOf(getMessage()), remedy);
  }
}
