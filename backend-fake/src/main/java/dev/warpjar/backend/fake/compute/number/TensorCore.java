package dev.warpjar.backend.fake.compute.number;

/**
 * A dot product as an H100's tensor core adds it up. The ISA fixes neither order nor rounding.
 *
 * <p>Products are exact, and are not normalised. They and the addend are aligned to the largest
 * exponent among them and cut off 25 bits below it, or 13 for factors of fp8. Their exact sum is
 * truncated to as many bits of an f32, or rounded to the nearest f16. A zero is always positive.
 */
public record TensorCore(
    FloatFormat left, FloatFormat right, FloatFormat addend, FloatFormat result) {
  private static final int FRACTION_BITS = 25;
  private static final int FP8_FRACTION_BITS = 13;
  private static final int OF_ZERO = -1000;

  /** A row of A or a column of B, decoded once for all its products. */
  public static final class Factors {
    private final double[] values;
    private final int[] exponents;
    private final boolean areFinite;

    public Factors(FloatFormat format, long[] bits) {
      values = new double[bits.length];
      exponents = new int[bits.length];
      double sum = 0;
      for (int k = 0; k < bits.length; k++) {
        values[k] = format.decode(format == FloatFormat.TF32 ? bits[k] >> 13 : bits[k]);
        exponents[k] = exponent(format, values[k]);
        sum += values[k];
      }
      areFinite = Double.isFinite(sum);
    }
  }

  public long dot(long[] a, long[] b, long c) {
    return dot(new Factors(left, a), new Factors(right, b), c);
  }

  public long dot(Factors a, Factors b, long c) {
    double z = addend.decode(c);
    int depth = a.values.length;
    if (!a.areFinite || !b.areFinite || !Double.isFinite(z)) {
      for (int k = 0; k < depth; k++) {
        z += a.values[k] * b.values[k];
      }
      return result.encode(z, Rounding.RN);
    }
    int largest = exponent(addend, z);
    for (int k = 0; k < depth; k++) {
      largest = Math.max(largest, a.exponents[k] + b.exponents[k]);
    }
    int fractionBits = left.bits() == Byte.SIZE ? FP8_FRACTION_BITS : FRACTION_BITS;
    double scale = Math.scalb(1.0, fractionBits - Math.max(largest, OF_ZERO / 2));
    long units = (long) (z * scale);
    for (int k = 0; k < depth; k++) {
      units += (long) (a.values[k] * b.values[k] * scale);
    }
    double sum = (double) units / scale;
    boolean truncates = result == FloatFormat.F32 && Math.abs(sum) < 0x1p128;
    long bits = result.encode(sum, truncates ? Rounding.RZ : Rounding.RN);
    bits &= -1L << Math.max(0, result.fractionBits() - fractionBits);
    return result.magnitude(bits) == 0 ? 0 : bits;
  }

  private static int exponent(FloatFormat format, double value) {
    return value == 0 ? OF_ZERO : Math.max(Math.getExponent(value), format.minExponent());
  }
}
