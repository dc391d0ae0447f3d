package dev.warpjar.backend.fake.compute.number;

/**
 * Doubles whose last bit is set if they are inexact. Rounding one to a narrower format, in any
 * direction, gives what rounding the exact value would.
 */
final class RoundToOdd {
  private RoundToOdd() {}

  static double sum(double a, double b) {
    double sum = a + b;
    return Double.isFinite(sum) ? of(sum, errorOfSum(a, b)) : sum;
  }

  /** Returns exactly what {@code a + b} loses by rounding, if it does not overflow. */
  static double errorOfSum(double a, double b) {
    double sum = a + b;
    return Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
  }

  static double of(double nearest, double error) {
    if (error == 0 || (Double.doubleToRawLongBits(nearest) & 1) != 0) {
      return nearest;
    }
    return error > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
  }
}
