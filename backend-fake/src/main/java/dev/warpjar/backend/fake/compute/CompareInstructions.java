package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.PRED;
import static dev.warpjar.backend.fake.compute.Type.S32;

import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;

/** Comparison and selection. */
final class CompareInstructions {
  private CompareInstructions() {}

  static Operation decode(Decoding in) {
    Type t = Type.take(in, CompareInstructions::isComparable);
    return switch (in.opcode()) {
      case "setp" -> setPredicate(in, t);
      case "set" -> set(in, t);
      case "selp" -> map(in, (a, b, p) -> b ^ ((a ^ b) & -p), t, t, PRED);
      case "slct" -> selectBySign(in, t);
      default -> throw ValueInstructions.unknown(in);
    };
  }

  private static Operation setPredicate(Decoding in, Type t) {
    LaneFunction test = takeTest(in, t);
    String connective = in.takeAny("and", "or", "xor");
    LaneFunction first = combined(test, connective);
    int[] sources = Operands.sources(in, sourceTypes(t, connective));
    int third = sources[sources.length - 1];
    int[] out = in.destinations(0);
    if (out.length == 1) {
      return LaneLoops.create(first, out[0], sources[0], sources[1], third);
    }
    LaneFunction second =
        combined(
            t.isPair()
                ? (a, b, _) -> test.apply(a >>> 16, b >>> 16, 0)
                : (a, b, _) -> test.apply(a, b, 0) ^ 1,
            connective);
    return (lanes, mask) -> {
      long[] a = lanes.register(sources[0]);
      long[] b = lanes.register(sources[1]);
      long[] c = lanes.register(third);
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long p = first.apply(a[lane], b[lane], c[lane]);
        lanes.register(out[1])[lane] = second.apply(a[lane], b[lane], c[lane]);
        lanes.register(out[0])[lane] = p;
      }
    };
  }

  private static Operation set(Decoding in, Type result) {
    Type t = Type.take(in, CompareInstructions::isComparable);
    LaneFunction test = takeTest(in, t);
    String connective = in.takeAny("and", "or", "xor");
    LaneFunction holds = combined(test, connective);
    long yes = result.isFloat() ? result.format().one() : t.isPair() ? t.mask() : -1;
    LaneFunction set =
        t.isPair()
            ? (a, b, c) -> yes * (holds.apply(a, b, c) | (holds.apply(a >>> 16, b >>> 16, c) << 16))
            : (a, b, c) -> yes * holds.apply(a, b, c);
    return map(in, set, sourceTypes(t, connective));
  }

  private static Operation selectBySign(Decoding in, Type t) {
    if (Type.take(in, S32, F32) == S32) {
      return map(in, (a, b, c) -> (int) c >= 0 ? a : b, t, t, S32);
    }
    FloatArithmetic floats = FloatArithmetic.nearest(F32.format(), in.take("ftz"));
    return map(in, (a, b, c) -> floats.read(c) >= 0 ? a : b, t, t, F32);
  }

  private static LaneFunction takeTest(Decoding in, Type t) {
    return Relation.take(in, t).on(t, t.isFloat() && in.take("ftz"));
  }

  private static LaneFunction combined(LaneFunction test, String connective) {
    if (connective.isEmpty()) {
      return test;
    }
    LaneFunction combine = LogicInstructions.connective(connective);
    return (a, b, c) -> combine.apply(test.apply(a, b, 0), c, 0);
  }

  private static Type[] sourceTypes(Type t, String connective) {
    return connective.isEmpty() ? new Type[] {t, t} : new Type[] {t, t, PRED};
  }

  private static boolean isComparable(Type type) {
    return type.isInteger() || type.isUntyped() || type.isArithmeticFloat();
  }
}
