package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.decode.Decoding;

/**
 * A comparison operator.
 *
 * @param outcomes one bit for each outcome that makes it true: less, equal, greater, unordered
 */
record Relation(int outcomes) {
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;

  private static final String[] SIGNED = {"eq", "ne", "lt", "le", "gt", "ge"};
  private static final String[] UNSIGNED = {
    "eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"
  };
  private static final String[] FLOAT = {
    "eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"
  };

  static Relation take(Decoding in, Type operands) {
    String name = in.takeOne(operands.isFloat() ? FLOAT : operands.isSigned() ? SIGNED : UNSIGNED);
    int ordered =
        switch (name.substring(0, 2)) {
          case "eq" -> EQUAL;
          case "ne" -> LESS | GREATER;
          case "lt", "lo" -> LESS;
          case "le", "ls" -> LESS | EQUAL;
          case "gt", "hi" -> GREATER;
          case "ge", "hs" -> GREATER | EQUAL;
          case "nu" -> LESS | EQUAL | GREATER;
          default -> 0;
        };
    return new Relation(name.endsWith("u") || name.equals("nan") ? ordered | UNORDERED : ordered);
  }

  /** Returns 1 if the relation holds, else 0. */
  int test(long a, long b) {
    return (outcomes >> ((a >= b ? 1 : 0) + (a > b ? 1 : 0))) & 1;
  }

  private int testFloats(double a, double b) {
    return (outcomes >> (a < b ? 0 : a == b ? 1 : a > b ? 2 : 3)) & 1;
  }

  /** Returns the test of two registers' low elements. */
  LaneFunction on(Type t, boolean ftz) {
    if (t == Type.S32) {
      return (a, b, _) -> test(a << Integer.SIZE, b << Integer.SIZE);
    }
    if (!t.isFloat()) {
      return (a, b, _) -> test(t.rank(a), t.rank(b));
    }
    if (t == Type.F32 && !ftz) {
      return (a, b, _) -> testFloats(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b));
    }
    FloatArithmetic floats = FloatArithmetic.nearest(t.format(), ftz);
    return (a, b, _) -> testFloats(floats.read(a), floats.read(b));
  }
}
