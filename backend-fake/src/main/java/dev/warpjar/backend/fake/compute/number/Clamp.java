package dev.warpjar.backend.fake.compute.number;

/** The modifiers that limit a floating-point result. */
public enum Clamp {
  NONE,
  /** To [0, 1], with NaN as 0. */
  SAT,
  /** Negative results become 0. */
  RELU;

  public long apply(FloatFormat format, long bits) {
    if (this == NONE) {
      return bits;
    }
    if (format.isNaN(bits)) {
      return this == SAT ? 0 : format.nan();
    }
    if (format.isNegative(bits)) {
      return 0;
    }
    return this == SAT ? Math.min(bits, format.one()) : bits;
  }
}
