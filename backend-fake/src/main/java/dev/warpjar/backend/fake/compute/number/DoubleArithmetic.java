package dev.warpjar.backend.fake.compute.number;

import java.math.BigDecimal;

/**
 * The f64 operations in each rounding direction. Java rounds to nearest; the sign of the exact
 * error then tells whether another direction takes the neighbour.
 */
public final class DoubleArithmetic {
  private static final long QUIET = 1L << 51;
  private static final long INVALID = 0xfff8_0000_0000_0000L;

  private DoubleArithmetic() {}

  public static double add(double a, double b, Rounding rounding) {
    double sum = a + b;
    if (rounding == Rounding.RN || !finite(a, b)) {
      return sum;
    }
    if (sum == 0 && rounding == Rounding.RM) {
      return -(-a - b);
    }
    return rounding.redirect(sum, Double.isFinite(sum) ? RoundToOdd.errorOfSum(a, b) : -sum);
  }

  public static double mul(double a, double b, Rounding rounding) {
    double product = a * b;
    if (rounding == Rounding.RN || !finite(a, b)) {
      return product;
    }
    return rounding.redirect(product, error(exact(a).multiply(exact(b)), product));
  }

  public static double fma(double a, double b, double c, Rounding rounding) {
    double nearest = Math.fma(a, b, c);
    if (rounding == Rounding.RN || !finite(a, b) || !Double.isFinite(c)) {
      return nearest;
    }
    BigDecimal exact = exact(a).multiply(exact(b)).add(exact(c));
    if (exact.signum() == 0 && rounding == Rounding.RM) {
      return -Math.fma(-a, b, -c);
    }
    return rounding.redirect(nearest, error(exact, nearest));
  }

  public static double div(double a, double b, Rounding rounding) {
    double quotient = a / b;
    if (rounding == Rounding.RN || !finite(a, b) || b == 0) {
      return quotient;
    }
    double error =
        Double.isFinite(quotient)
            ? exact(a).subtract(exact(quotient).multiply(exact(b))).signum() * Math.signum(b)
            : -quotient;
    return rounding.redirect(quotient, error);
  }

  public static double sqrt(double a, Rounding rounding) {
    double root = Math.sqrt(a);
    if (rounding == Rounding.RN || !Double.isFinite(root)) {
      return root;
    }
    return rounding.redirect(root, exact(a).compareTo(exact(root).pow(2)));
  }

  /**
   * Returns a result's bits. Where it is a NaN they are those of the first operand that is a NaN,
   * made quiet, or else the hardware's mark of an invalid operation.
   */
  public static long bits(double result, long first, long second, long third) {
    if (!Double.isNaN(result)) {
      return Double.doubleToRawLongBits(result);
    }
    FloatFormat f64 = FloatFormat.F64;
    return QUIET
        | (f64.isNaN(first)
            ? first
            : f64.isNaN(second) ? second : f64.isNaN(third) ? third : INVALID);
  }

  private static double error(BigDecimal exact, double nearest) {
    return Double.isFinite(nearest) ? exact.compareTo(exact(nearest)) : -nearest;
  }

  private static BigDecimal exact(double value) {
    return new BigDecimal(value);
  }

  private static boolean finite(double a, double b) {
    return Double.isFinite(a) && Double.isFinite(b);
  }
}
