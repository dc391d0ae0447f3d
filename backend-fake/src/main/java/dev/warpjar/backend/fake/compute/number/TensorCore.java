package dev.warpjar.backend.fake.compute.number;

/**
 * A dot product as an H100's tensor core adds it up. The ISA fixes neither order nor rounding.
 *
 * <p>Products are exact, and are not normalised. They and the addend are aligned to the largest
 * exponent among them and cut off 25 bits below it. Their exact sum is truncated to f32, or rounded
 * to the nearest f16. A zero is always positive.
 */
public record TensorCore(
    FloatFormat left, FloatFormat right, FloatFormat addend, FloatFormat result) {
  private static final int FRACTION_BITS = 25;

  public long dot(long[] a, long[] b, long c) {
    double z = addend.decode(c);
    int largest = z == 0 ? -1000 : exponent(addend, z);
    double plain = z;
    for (int k = 0; k < a.length; k++) {
      double x = factor(left, a[k]);
      double y = factor(right, b[k]);
      plain += x * y;
      if (x * y != 0) {
        largest = Math.max(largest, exponent(left, x) + exponent(right, y));
      }
    }
    if (!Double.isFinite(plain)) {
      return result.encode(plain, Rounding.RN);
    }
    double scale = Math.scalb(1.0, FRACTION_BITS - largest);
    long units = (long) (z * scale);
    for (int k = 0; k < a.length; k++) {
      units += (long) (factor(left, a[k]) * factor(right, b[k]) * scale);
    }
    double sum = (double) units / scale;
    boolean truncates = result == FloatFormat.F32 && Math.abs(sum) < 0x1p128;
    long bits = result.encode(sum, truncates ? Rounding.RZ : Rounding.RN);
    return result.magnitude(bits) == 0 ? 0 : bits;
  }

  private static double factor(FloatFormat format, long bits) {
    return format.decode(format == FloatFormat.TF32 ? bits >> 13 : bits);
  }

  private static int exponent(FloatFormat format, double value) {
    return Math.max(Math.getExponent(value), format.minExponent());
  }
}
