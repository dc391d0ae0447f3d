package dev.warpjar.backend.fake.decode;

/**
 * The registers of a warp's 32 lanes.
 *
 * <p>A value lies in the low bits of its {@code long}, and a reader ignores the bits above its
 * type. A result that may go to a wider register, as those of {@code ld} and {@code cvt} may, is
 * extended to all 64 bits. A predicate is exactly 0 or 1.
 */
public interface Lanes {
  /** The lanes in a warp. */
  int COUNT = 32;

  /** The mask of every lane. */
  int ALL = -1;

  /** Returns a slot's 32 values, by lane. Only a destination's may be written. */
  long[] register(int slot);

  /** Returns where to put the new values of the lanes in a mask. Ask for the sources first. */
  long[] results(int slot, int mask);

  /** Returns a slot's 32 values as f32, to read. */
  float[] floats(int slot);

  /**
   * Returns where to put all 32 of a slot's new values. Ask for the sources first. Any NaN becomes
   * the canonical one.
   */
  float[] floatResults(int slot);
}
