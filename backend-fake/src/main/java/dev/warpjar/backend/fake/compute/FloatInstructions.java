package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.F64;

import dev.warpjar.backend.fake.compute.number.Clamp;
import dev.warpjar.backend.fake.compute.number.DoubleArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import java.util.Set;
import java.util.function.LongPredicate;

/** The correctly rounded arithmetic of f16, bf16, their pairs, f32 and f64. */
final class FloatInstructions {
  /** The f16 or bf16 NaN with which a tensor copy fills what is out of bounds. */
  private static final long OUT_OF_BOUNDS = 0x7ff7;

  private static final Set<String> ROUNDING_IS_OPTIONAL = Set.of("add", "sub", "mul");

  private FloatInstructions() {}

  static Operation decode(Decoding in) {
    Type t = Type.take(in, Type::isArithmeticFloat);
    return switch (in.opcode()) {
      case "add" -> common(in, FloatLoop.Kind.ADD, t, t);
      case "sub" -> common(in, FloatLoop.Kind.SUB, t, t);
      case "mul" -> common(in, FloatLoop.Kind.MUL, t, t);
      case "fma", "mad" -> common(in, FloatLoop.Kind.FMA, t, t, t);
      case "div" -> map(in, t.each(rounded(in, t)), t, t);
      case "rcp", "sqrt" -> map(in, t.each(rounded(in, t)), t);
      case "min", "max" ->
          t == F32 && in.operandCount() == 4
              ? map(in, ofThree(in), t, t, t)
              : map(in, t.each(minOrMax(in, t)), t, t);
      case "abs", "neg" -> map(in, t.each(absOrNeg(in, t)), t);
      case "copysign" -> {
        long sign = t.format().signBit();
        yield map(in, (a, b, _) -> (a & sign) | (b & ~sign), t, t);
      }
      case "testp" -> {
        LongPredicate test = takeClass(in, t.format());
        yield map(in, (a, _, _) -> test.test(a) ? 1 : 0, t);
      }
      default -> throw ValueInstructions.unknown(in);
    };
  }

  private static Operation common(Decoding in, FloatLoop.Kind kind, Type... types) {
    Type t = types[0];
    boolean isJavas = t == F32 && in.modifiers().stream().allMatch("rn"::equals);
    LaneFunction function = kind == FloatLoop.Kind.FMA ? fused(in, t) : rounded(in, t);
    int[] sources = Operands.sources(in, types);
    var laneByLane = map(in, t.each(function), sources);
    return isJavas ? new FloatLoop(kind, sources, laneByLane) : laneByLane;
  }

  private static LaneFunction rounded(Decoding in, Type t) {
    var rounding = FloatModifiers.takeRounding(in, !ROUNDING_IS_OPTIONAL.contains(in.opcode()));
    Clamp clamp = t == F64 ? Clamp.NONE : FloatModifiers.takeClamp(in);
    var floats = new FloatArithmetic(t.format(), rounding, takeFtz(in, t), clamp);
    if (floats.equals(FloatArithmetic.nearest(FloatFormat.F32, false))) {
      return plainFloat(in.opcode());
    }
    if (floats.equals(FloatArithmetic.nearest(FloatFormat.F64, false))) {
      return plainDouble(in.opcode(), floats);
    }
    return general(in.opcode(), floats);
  }

  private static LaneFunction general(String opcode, FloatArithmetic floats) {
    return switch (opcode) {
      case "add" -> (a, b, _) -> floats.add(a, b);
      case "sub" -> (a, b, _) -> floats.sub(a, b);
      case "mul" -> (a, b, _) -> floats.mul(a, b);
      case "div" -> (a, b, _) -> floats.div(a, b);
      case "rcp" -> (a, _, _) -> floats.rcp(a);
      case "sqrt" -> (a, _, _) -> floats.sqrt(a);
      default -> floats::fma;
    };
  }

  /** The common forms are Java's own arithmetic. */
  private static LaneFunction plainFloat(String opcode) {
    return switch (opcode) {
      case "add" -> (a, b, _) -> bits(f32(a) + f32(b));
      case "sub" -> (a, b, _) -> bits(f32(a) - f32(b));
      case "mul" -> (a, b, _) -> bits(f32(a) * f32(b));
      case "div" -> (a, b, _) -> bits(f32(a) / f32(b));
      case "rcp" -> (a, _, _) -> bits(1 / f32(a));
      case "sqrt" -> (a, _, _) -> bits((float) Math.sqrt(f32(a)));
      default -> (a, b, c) -> bits(Math.fma(f32(a), f32(b), f32(c)));
    };
  }

  private static LaneFunction plainDouble(String opcode, FloatArithmetic floats) {
    return switch (opcode) {
      case "add" -> (a, b, _) -> DoubleArithmetic.bits(f64(a) + f64(b), b, a, 0);
      case "sub" -> (a, b, _) -> DoubleArithmetic.bits(f64(a) - f64(b), b, a, 0);
      case "mul" -> (a, b, _) -> DoubleArithmetic.bits(f64(a) * f64(b), b, a, 0);
      case "fma" -> (a, b, c) -> DoubleArithmetic.bits(Math.fma(f64(a), f64(b), f64(c)), b, c, a);
      default -> general(opcode, floats);
    };
  }

  private static LaneFunction fused(Decoding in, Type t) {
    LaneFunction fma = rounded(in, t);
    if (t.bits() > 16 || !in.take("oob")) {
      return fma;
    }
    FloatFormat format = t.format();
    return (a, b, c) ->
        format.magnitude(a) == OUT_OF_BOUNDS || format.magnitude(b) == OUT_OF_BOUNDS
            ? 0
            : fma.apply(a, b, c);
  }

  private static LaneFunction minOrMax(Decoding in, Type t) {
    FloatFormat format = t.format();
    FloatArithmetic floats = FloatArithmetic.nearest(format, takeFtz(in, t));
    LaneFunction numbers =
        in.opcode().equals("min") ? (a, b, _) -> floats.min(a, b) : (a, b, _) -> floats.max(a, b);
    LaneFunction pick =
        t != F64 && in.take("NaN")
            ? (a, b, _) ->
                format.isNaN(a) || format.isNaN(b) ? format.nan() : numbers.apply(a, b, 0)
            : numbers;
    if (t == F64 || !in.take("xorsign")) {
      return pick;
    }
    in.takeOne("abs");
    return (a, b, _) -> {
      long magnitude = pick.apply(format.magnitude(a), format.magnitude(b), 0);
      return format.isNaN(magnitude) ? magnitude : magnitude | ((a ^ b) & format.signBit());
    };
  }

  private static LaneFunction ofThree(Decoding in) {
    long kept = in.take("abs") ? F32.format().signBit() - 1 : -1;
    LaneFunction pick = minOrMax(in, F32);
    return (a, b, c) -> pick.apply(pick.apply(a & kept, b & kept, 0), c & kept, 0);
  }

  private static LaneFunction absOrNeg(Decoding in, Type t) {
    FloatArithmetic floats = FloatArithmetic.nearest(t.format(), takeFtz(in, t));
    return in.opcode().equals("abs") ? (a, _, _) -> floats.abs(a) : (a, _, _) -> floats.neg(a);
  }

  private static LongPredicate takeClass(Decoding in, FloatFormat format) {
    return switch (in.takeOne(
        "finite", "infinite", "number", "notanumber", "normal", "subnormal")) {
      case "finite" -> a -> format.magnitude(a) < format.infinity();
      case "infinite" -> a -> format.magnitude(a) == format.infinity();
      case "number" -> a -> !format.isNaN(a);
      case "notanumber" -> format::isNaN;
      // The ISA counts zero as normal.
      case "normal" -> a -> format.magnitude(a) < format.infinity() && !format.isSubnormal(a);
      default -> format::isSubnormal;
    };
  }

  private static boolean takeFtz(Decoding in, Type t) {
    return t != F64 && in.take("ftz");
  }

  private static float f32(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static double f64(long bits) {
    return Double.longBitsToDouble(bits);
  }

  private static long bits(float value) {
    return Float.isNaN(value) ? F32.format().nan() : Float.floatToRawIntBits(value);
  }
}
