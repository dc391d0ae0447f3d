package dev.warpjar.backend.fake.decode;

/** A form that the fake lacks. The kernel fails only if a thread reaches the instruction. */
public final class UnsupportedInstruction extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes one clause, such as "it needs a rounding mode". The machine adds name and line. */
  public UnsupportedInstruction(String reason) {
    super(reason, null, false, false);
  }
}
