package dev.warpjar.backend.fake.differential;

import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * A scalar type and its telling values. It shares no code with the fake, so that a change there
 * cannot move the operands.
 *
 * @param fractionBits 0 for an integer
 */
record Element(int bits, int fractionBits) {
  static Element named(String type) {
    return switch (type) {
      case "pred" -> new Element(1, 0);
      case "e4m3" -> new Element(8, 3);
      case "e5m2" -> new Element(8, 2);
      case "f16" -> new Element(16, 10);
      case "bf16" -> new Element(16, 7);
      case "f32" -> new Element(32, 23);
      case "f64" -> new Element(64, 52);
      default -> new Element(Integer.parseInt(type.substring(1)), 0);
    };
  }

  boolean isFloat() {
    return fractionBits > 0;
  }

  long mask() {
    return -1L >>> -bits;
  }

  long sign() {
    return 1L << (bits - 1);
  }

  long infinity() {
    return sign() - (1L << fractionBits);
  }

  int bias() {
    return (1 << (bits - fractionBits - 2)) - 1;
  }

  /** Returns the values of which every pair is tried. */
  long[] edges() {
    return (isFloat() ? floatEdges() : integerEdges()).map(v -> v & mask()).distinct().toArray();
  }

  /** Returns the values where some conversion changes its behaviour, and their neighbours. */
  long[] landmarks() {
    LongStream centres =
        isFloat()
            ? DoubleStream.of(
                    0x1p-150,
                    0x1p-149,
                    0x1p-133,
                    0x1p-127,
                    0x1.fffffep-127,
                    0x1.ffffffp-127,
                    0x1p-126,
                    0x1p-25,
                    0x1p-24,
                    0x1p-17,
                    0x1p-14,
                    0x1p-10,
                    0x1p-9,
                    0x1p-6,
                    127.5,
                    128.5,
                    255.5,
                    448,
                    464,
                    480,
                    32767.5,
                    32768.5,
                    57344,
                    61440,
                    65504,
                    65520,
                    65535.5,
                    0x1p23,
                    0x1p31,
                    0x1p32,
                    0x1p52,
                    0x1p63,
                    0x1p64,
                    0x1p126,
                    0x1.fep127,
                    0x1.ffep127,
                    0x1.fffffep127,
                    0x1.ffffffp127)
                .mapToLong(this::truncate)
                .flatMap(v -> LongStream.of(v, v | sign()))
            : LongStream.range(0, bits)
                .flatMap(i -> LongStream.of(1L << i, -1L << i, (1L << i) + (1L << i >>> 24)));
    return centres.flatMap(v -> LongStream.of(v - 1, v, v + 1)).map(v -> v & mask()).toArray();
  }

  /**
   * Returns a float of any sign whose exponent field is in a range, often with a short fraction.
   */
  long randomFloat(Random random, int lowest, int highest) {
    long exponent = Math.clamp(lowest + random.nextInt(highest - lowest + 1), 0, 2 * bias());
    long fraction = shorten(random, fractionBits) & ((1L << fractionBits) - 1);
    return (random.nextBoolean() ? sign() : 0) | (exponent << fractionBits) | fraction;
  }

  /**
   * Returns random bits. Half the time the last few are all alike, which makes ties and carries.
   */
  static long shorten(Random random, int bits) {
    long tail = (1L << random.nextInt(bits)) - 1;
    return switch (random.nextInt(4)) {
      case 0 -> random.nextLong() & ~tail;
      case 1 -> random.nextLong() | tail;
      default -> random.nextLong();
    };
  }

  /** Returns the float at or below a positive value. */
  long truncate(double value) {
    int exponent = Math.max(Math.getExponent(value), 1 - bias());
    long units = (long) Math.scalb(value, fractionBits - exponent);
    return Math.min(((long) (exponent + bias() - 1) << fractionBits) + units, infinity());
  }

  double decode(long value) {
    long magnitude = value & (sign() - 1);
    int field = (int) Math.max(magnitude >> fractionBits, 1);
    long units = magnitude - ((field - 1L) << fractionBits);
    double result =
        magnitude < infinity()
            ? Math.scalb((double) units, field - bias() - fractionBits)
            : magnitude == infinity() ? Double.POSITIVE_INFINITY : Double.NaN;
    return (value & sign()) == 0 ? result : -result;
  }

  private LongStream integerEdges() {
    return LongStream.of(
        0,
        1,
        2,
        3,
        7,
        32,
        -1,
        -2,
        -7,
        sign(),
        sign() + 1,
        sign() - 1,
        sign() - 2,
        0x7f,
        0x80,
        0xff,
        0x100,
        -128,
        -129,
        0x7fff,
        0x8000,
        0xffff,
        0x10000,
        -32768,
        0x7fffff,
        0x800000,
        0xffffff,
        0x1000001,
        0x7fffffffL,
        0x80000000L,
        0xffffffffL,
        0x100000000L,
        0x5555555555555555L,
        0x8080808080808080L,
        0x7f7f7f7f7f7f7f7fL);
  }

  private LongStream floatEdges() {
    long normal = 1L << fractionBits;
    long one = truncate(1);
    return LongStream.of(
            0,
            1,
            normal - 1,
            normal,
            normal + 1,
            truncate(Math.scalb(0.5, -fractionBits)),
            truncate(0.5),
            one - 1,
            one,
            one + 1,
            truncate(1.5),
            truncate(2),
            truncate(2.5),
            truncate(3),
            infinity() - 1,
            infinity(),
            infinity() + 1,
            infinity() + normal / 2 + 1)
        .flatMap(v -> LongStream.of(v, v | sign()));
  }
}
