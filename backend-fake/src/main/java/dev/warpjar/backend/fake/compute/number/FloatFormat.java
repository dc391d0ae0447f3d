package dev.warpjar.backend.fake.compute.number;

/** A binary floating-point format. Every value of each is exactly a Java {@code double}. */
public enum FloatFormat {
  /** Has no infinity, and only the largest fraction of the largest exponent is a NaN. */
  E4M3(4, 3),
  E5M2(5, 2),
  F16(5, 10),
  BF16(8, 7),
  /** The 19 bits that a register holds at its top. */
  TF32(8, 10),
  F32(8, 23),
  F64(11, 52);

  private final int exponentBits;
  private final int fractionBits;

  FloatFormat(int exponentBits, int fractionBits) {
    this.exponentBits = exponentBits;
    this.fractionBits = fractionBits;
  }

  public int bits() {
    return 1 + exponentBits + fractionBits;
  }

  public int fractionBits() {
    return fractionBits;
  }

  /** Returns the exponent of the smallest normal number. */
  public int minExponent() {
    return 2 - (1 << (exponentBits - 1));
  }

  public long signBit() {
    return 1L << (exponentBits + fractionBits);
  }

  /** Returns the canonical NaN: every bit but the sign. */
  public long nan() {
    return signBit() - 1;
  }

  public long one() {
    return (long) (1 - minExponent()) << fractionBits;
  }

  /** Returns the bits that follow the largest finite number's. */
  public long infinity() {
    return this == E4M3 ? nan() : signBit() - (1L << fractionBits);
  }

  public long magnitude(long bits) {
    return bits & (signBit() - 1);
  }

  public boolean isNegative(long bits) {
    return (bits & signBit()) != 0;
  }

  public boolean isNaN(long bits) {
    return magnitude(bits) > infinity() || magnitude(bits) == nan();
  }

  public boolean isSubnormal(long bits) {
    return magnitude(bits) != 0 && magnitude(bits) < 1L << fractionBits;
  }

  /** Returns the quiet NaN with the sign and the leading payload of a NaN of another format. */
  public long quietNaN(FloatFormat source, long bits) {
    long payload = bits << -source.fractionBits >>> -fractionBits;
    long quiet = 1L << (fractionBits - 1);
    return (source.isNegative(bits) ? signBit() : 0) | infinity() | quiet | payload;
  }

  /** Replaces a subnormal number with the zero of its sign. */
  public long flush(long bits) {
    return isSubnormal(bits) ? bits & signBit() : bits;
  }

  /** Returns the value of the low {@link #bits()} bits. */
  public double decode(long bits) {
    return switch (this) {
      case F64 -> Double.longBitsToDouble(bits);
      case F32 -> Float.intBitsToFloat((int) bits);
      case TF32 -> Float.intBitsToFloat((int) bits << 13);
      case BF16 -> Float.intBitsToFloat((int) bits << 16);
      case F16 -> Float.float16ToFloat((short) bits);
      case E5M2 -> Float.float16ToFloat((short) (bits << 8));
      case E4M3 -> {
        // The same fields in an f16, whose bias is greater by 8.
        short half = (short) (((bits & 0x80) << 8) | ((bits & 0x7f) << 7));
        yield isNaN(bits) ? Double.NaN : Float.float16ToFloat(half) * 256;
      }
    };
  }

  /** Rounds a value to this format. Any NaN becomes the canonical one. */
  public long encode(double value, Rounding rounding) {
    if (Double.isNaN(value)) {
      return nan();
    }
    long raw = Double.doubleToRawLongBits(value);
    if (this == F64) {
      return raw;
    }
    if (this == F32 && rounding == Rounding.RN) {
      return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
    }
    long sign = raw < 0 ? signBit() : 0;
    if (Double.isInfinite(value)) {
      return sign | infinity();
    }
    int exponent = Math.max(Math.getExponent(value), minExponent());
    long units = (long) Math.abs(rounding.toWhole(Math.scalb(value, fractionBits - exponent)));
    // The leading bit of the units, and a carry out of them, count up the exponent.
    long magnitude = ((long) (exponent - minExponent()) << fractionBits) + units;
    long limit = rounding.truncates(raw < 0) ? infinity() - 1 : infinity();
    return sign | Math.min(magnitude, limit);
  }

  /**
   * Rounds a result under {@code .ftz}. The hardware rounds as if the exponent had no lower limit,
   * and then flushes what is below the normal range.
   */
  public long encodeFlushing(double value, Rounding rounding) {
    long bits = encode(value, rounding);
    boolean roundedUpToNormal =
        magnitude(bits) == 1L << fractionBits
            && magnitude(encode(2 * value, rounding)) < 2L << fractionBits;
    return roundedUpToNormal ? bits & signBit() : flush(bits);
  }
}
