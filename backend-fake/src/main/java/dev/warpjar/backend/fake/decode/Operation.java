package dev.warpjar.backend.fake.decode;

/** A decoded instruction. Several host threads run it at once, so it keeps no state. */
@FunctionalInterface
public interface Operation {
  /**
   * Runs the instruction for the lanes in a mask, which is never empty and has the guard applied.
   * Other lanes' registers must not change. A destination may also be a source.
   */
  void execute(Lanes lanes, int mask);
}
