package dev.warpjar.backend.fake.compute.number;

/** PTX's rounding directions. */
public enum Rounding {
  /** To nearest, ties to even. */
  RN,
  /** Toward zero. */
  RZ,
  /** Toward negative infinity. */
  RM,
  /** Toward positive infinity. */
  RP;

  /** Rounds to a whole number, keeping the sign of a zero. */
  public double toWhole(double value) {
    return switch (this) {
      case RN -> Math.rint(value);
      case RZ -> value < 0 ? Math.ceil(value) : Math.floor(value);
      case RM -> Math.floor(value);
      case RP -> Math.ceil(value);
    };
  }

  /** Tells whether a value of this sign always loses magnitude, and so cannot overflow. */
  boolean truncates(boolean negative) {
    return this == RZ || this == (negative ? RP : RM);
  }

  /**
   * Turns a result that was rounded to nearest into one rounded in this direction.
   *
   * @param error has the sign of the exact result minus {@code nearest}
   */
  double redirect(double nearest, double error) {
    if (error > 0 && (this == RP || (this == RZ && nearest < 0))) {
      return Math.nextUp(nearest);
    }
    if (error < 0 && (this == RM || (this == RZ && nearest > 0))) {
      return Math.nextDown(nearest);
    }
    return nearest;
  }
}
