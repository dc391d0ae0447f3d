package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.F64;

import dev.warpjar.backend.fake.compute.number.DoubleArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import java.util.function.DoubleUnaryOperator;

/**
 * The instructions for which the ISA states only a largest error. Each gives the true result,
 * rounded to nearest, but for the angle of a sine or cosine. {@link StrictMath} makes it the same
 * on every host.
 */
final class ApproximateInstructions {
  private static final double LN_2 = StrictMath.log(2);
  private static final long UPPER_WORD = 0xffff_ffff_0000_0000L;

  private ApproximateInstructions() {}

  static Operation decode(Decoding in) {
    Type t = Type.take(in, Type::isArithmeticFloat);
    boolean ftz = in.take("ftz");
    if (in.opcode().equals("div") && t == F32) {
      return divide(in, FloatArithmetic.nearest(t.format(), ftz));
    }
    in.takeOne("approx");
    DoubleUnaryOperator function = function(in);
    if (t == F64) {
      return ftz
          ? map(in, (a, _, _) -> inUpperWord(function, a), t)
          : map(in, (a, _, _) -> inDouble(function, a), t);
    }
    FloatArithmetic floats = FloatArithmetic.nearest(t.format(), ftz);
    return map(in, t.each((a, _, _) -> floats.write(function.applyAsDouble(floats.read(a)))), t);
  }

  private static DoubleUnaryOperator function(Decoding in) {
    return switch (in.opcode()) {
      case "rcp" -> x -> 1 / x;
      case "sqrt" -> Math::sqrt;
      case "rsqrt" -> x -> 1 / Math.sqrt(x);
      case "sin" -> x -> StrictMath.sin(reduced(x));
      case "cos" -> x -> StrictMath.cos(reduced(x));
      case "lg2" -> x -> StrictMath.log(x) / LN_2;
      case "ex2" -> x -> StrictMath.exp(x * LN_2);
      case "tanh" -> StrictMath::tanh;
      default -> throw ValueInstructions.unknown(in);
    };
  }

  /** The hardware first turns an angle into an f32 count of turns, which is most of its error. */
  private static double reduced(double radians) {
    FloatFormat f32 = FloatFormat.F32;
    double turns = radians * (float) (1 / Math.TAU);
    return f32.decode(f32.encode(turns, Rounding.RZ)) * Math.TAU;
  }

  private static Operation divide(Decoding in, FloatArithmetic floats) {
    if (in.takeOne("approx", "full").equals("full")) {
      return map(in, (a, b, _) -> floats.div(a, b), F32, F32);
    }
    // It multiplies by the reciprocal, which is flushed to zero for a huge divisor.
    LaneFunction divide =
        (a, b, _) ->
            Math.abs(floats.read(b)) > 0x1p126
                ? floats.mul(a, b & FloatFormat.F32.signBit())
                : floats.div(a, b);
    return map(in, divide, F32, F32);
  }

  private static long inDouble(DoubleUnaryOperator function, long a) {
    return DoubleArithmetic.bits(function.applyAsDouble(Double.longBitsToDouble(a)), a, 0, 0);
  }

  /** The gross f64 forms read and write only the upper 32 bits. */
  private static long inUpperWord(DoubleUnaryOperator function, long a) {
    FloatFormat f64 = FloatFormat.F64;
    double result = function.applyAsDouble(f64.decode(f64.flush(a & UPPER_WORD)));
    long bits = Double.isNaN(result) ? f64.nan() : Double.doubleToRawLongBits(result) + (1L << 31);
    return f64.flush(bits & UPPER_WORD);
  }
}
