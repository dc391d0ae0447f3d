package dev.warpjar.backend.fake.program;

/** PTX that parses, but that a driver would refuse to load. */
public final class InvalidPtx extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InvalidPtx(int line, String causeAndRemedy) {
    super("PTX line " + line + ": " + causeAndRemedy);
  }
}
