package dev.warpjar.backend.fake.differential;

import java.util.Random;

/** Where an operand's random values come from. */
enum Range {
  /** Anything. Only these operands also go through every pair of edge values. */
  ANY,
  /** A shift or a bit position: mostly up to 70, sometimes far beyond. */
  COUNT,
  /** 0 to 31. */
  LANE,
  /** -34 to 34. */
  OFFSET,
  /** Two or three values, so that operands are often equal. */
  FEW,
  /** Floats between 1/8 and 16. */
  MID,
  /** Floats on both sides of the smallest normal one. */
  TINY,
  /** Floats of very different sizes, with zeros and an occasional edge value. */
  MIXED,
  /** NaNs of any payload, infinities, zeros and ones. */
  SPECIAL,
  /** Angles within 2π. */
  TURN,
  /** Angles within 100π. */
  TURNS,
  /** Metadata of a sparse matrix: each nibble is two ascending indices. */
  SPARSITY,
  /** Metadata of a sparse tf32 matrix: the two indices are neighbours. */
  PAIRED;

  long draw(Element element, Random random, long[] edges, long[] landmarks) {
    long sign = random.nextBoolean() ? element.sign() : 0;
    int bias = element.bias();
    return switch (this) {
      case ANY -> {
        int way = random.nextInt(8);
        if (way < 2) {
          yield pick(random, way == 0 ? edges : landmarks);
        }
        yield way == 2 ? random.nextLong() : any(element, random);
      }
      case COUNT ->
          random.nextInt(8) == 0 ? pick(random, edges) + random.nextInt(8) : random.nextInt(71);
      case LANE -> random.nextInt(32);
      case OFFSET -> random.nextInt(69) - 34;
      case FEW -> random.nextInt(32) > 0 ? 5 : pick(random, 4, 5 | element.sign());
      case MID -> element.randomFloat(random, bias - 3, bias + 3);
      case TINY -> element.randomFloat(random, 0, 3);
      case MIXED -> {
        int way = random.nextInt(32);
        int spread = Math.min(bias / 2, 20);
        if (way < 8) {
          yield way == 0 ? pick(random, edges) : sign;
        }
        yield element.randomFloat(random, bias - 2 * spread, bias + spread);
      }
      case SPECIAL -> {
        long nan = element.infinity() | (random.nextLong() & (element.sign() - 1)) | 1;
        // The last is the NaN with which tensor copies fill what is out of bounds.
        yield sign | pick(random, nan, nan, 0, element.truncate(1), element.infinity(), 0x7ff7);
      }
      case TURN -> sign | element.truncate(random.nextDouble() * 2 * Math.PI);
      case TURNS -> sign | element.truncate(random.nextDouble() * 100 * Math.PI);
      case SPARSITY -> nibbles(random, 0b0100, 0b1000, 0b1001, 0b1100, 0b1101, 0b1110);
      case PAIRED -> nibbles(random, 0b0100, 0b1110);
    };
  }

  private static long any(Element element, Random random) {
    if (!element.isFloat()) {
      int bits = element.bits();
      return Element.shorten(random, 64) >> (64 - bits + random.nextInt(2) * random.nextInt(bits));
    }
    int bias = element.bias();
    return switch (random.nextInt(6)) {
      case 0, 1 -> element.randomFloat(random, bias - 3, bias + 3);
      case 2 -> element.randomFloat(random, bias - Math.min(bias, 26), bias + Math.min(bias, 17));
      case 3 -> element.randomFloat(random, bias, bias + Math.min(bias, 65));
      case 4 -> element.randomFloat(random, bias - Math.min(bias, 152), bias + Math.min(bias, 129));
      default -> element.randomFloat(random, 0, 3);
    };
  }

  private static long nibbles(Random random, long... choices) {
    long word = 0;
    for (int i = 0; i < 8; i++) {
      word = (word << 4) | pick(random, choices);
    }
    return word;
  }

  static long pick(Random random, long... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
