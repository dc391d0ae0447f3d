package dev.warpjar.backend.fake.compute.number;

import static dev.warpjar.backend.fake.compute.number.FloatFormat.F64;

/**
 * The correctly rounded operations of one format under one set of modifiers, from bits to bits.
 *
 * <p>Formats up to f32 compute in {@code double}: their products are exact there, and their
 * quotients and roots close enough that a second rounding changes nothing.
 */
public record FloatArithmetic(FloatFormat format, Rounding rounding, boolean ftz, Clamp clamp) {
  /** Returns the arithmetic of an instruction that rounds to nearest and does not clamp. */
  public static FloatArithmetic nearest(FloatFormat format, boolean ftz) {
    return new FloatArithmetic(format, Rounding.RN, ftz, Clamp.NONE);
  }

  public long add(long a, long b) {
    return result(sum(read(a), read(b)), b, a, 0);
  }

  public long sub(long a, long b) {
    return result(sum(read(a), -read(b)), b, a, 0);
  }

  public long mul(long a, long b) {
    return result(DoubleArithmetic.mul(read(a), read(b), wideRounding()), b, a, 0);
  }

  public long fma(long a, long b, long c) {
    double x = read(a);
    double y = read(b);
    double z = read(c);
    return result(format == F64 ? DoubleArithmetic.fma(x, y, z, rounding) : sum(x * y, z), b, c, a);
  }

  public long div(long a, long b) {
    return result(DoubleArithmetic.div(read(a), read(b), wideRounding()), a, b, 0);
  }

  public long rcp(long a) {
    return div(format.one(), a);
  }

  public long sqrt(long a) {
    return result(DoubleArithmetic.sqrt(read(a), wideRounding()), a, 0, 0);
  }

  public long abs(long a) {
    return result(Math.abs(read(a)), a, 0, 0);
  }

  public long neg(long a) {
    return result(-read(a), a, 0, 0);
  }

  /** Returns the lesser operand, with -0 below +0, or the one that is a number. */
  public long min(long a, long b) {
    double x = read(a);
    double y = read(b);
    return result(Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y), b, a, 0);
  }

  /** Returns the greater operand, with -0 below +0, or the one that is a number. */
  public long max(long a, long b) {
    double x = read(a);
    double y = read(b);
    return result(Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y), b, a, 0);
  }

  /** Rounds a 64-bit integer. */
  public long fromInteger(long value, boolean signed) {
    // Both parts are exact as doubles.
    double upper = (signed ? value >> 11 : value >>> 11) * 0x1p11;
    return write(sum(upper, (double) (value & 0x7ff)));
  }

  /** Returns an operand's value, flushed under {@code .ftz}. */
  public double read(long bits) {
    return format.decode(ftz ? format.flush(bits) : bits);
  }

  /** Rounds, flushes and clamps a value. A NaN becomes the canonical one. */
  public long write(double value) {
    long bits = ftz ? format.encodeFlushing(value, rounding) : format.encode(value, rounding);
    return clamp.apply(format, bits);
  }

  /** Only f64 passes on a NaN operand's payload; the operands come in their order of precedence. */
  private long result(double value, long first, long second, long third) {
    return format == F64 ? DoubleArithmetic.bits(value, first, second, third) : write(value);
  }

  private double sum(double x, double y) {
    return format == F64 || x == -y ? DoubleArithmetic.add(x, y, rounding) : RoundToOdd.sum(x, y);
  }

  private Rounding wideRounding() {
    return format == F64 ? rounding : Rounding.RN;
  }
}
