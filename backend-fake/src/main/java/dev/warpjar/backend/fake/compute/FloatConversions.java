package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.F64;
import static dev.warpjar.backend.fake.compute.Type.TF32;

import dev.warpjar.backend.fake.compute.number.Clamp;
import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import java.util.function.LongUnaryOperator;

/** {@code cvt} from one floating-point format to another, or to a whole number in the same. */
final class FloatConversions {
  private FloatConversions() {}

  static Operation decode(Decoding in, Type to) {
    Type from = Type.take(in, type -> type.isFloat() && (to.isPair() || !type.isPair()));
    if (in.modifiers().isEmpty() && keepsBits(to, from)) {
      int shift = to.bits() - from.bits();
      return map(in, (a, _, _) -> from.extend(a) << shift, from);
    }
    if (to == TF32 && from == F32 && in.take("rna")) {
      boolean finite = in.take("satfinite");
      return map(in, (a, _, _) -> toTf32AwayFromZero(F32.extend(a), finite), from);
    }
    LongUnaryOperator convert = element(in, to, from);
    if (!to.isPair()) {
      int padding = to.bits() - to.format().bits();
      return map(in, (a, _, _) -> convert.applyAsLong(a) << padding, from);
    }
    LaneFunction pack =
        (high, low, _) -> (convert.applyAsLong(high) << to.bits()) | convert.applyAsLong(low);
    return from.isPair()
        ? map(in, (a, _, _) -> pack.apply(a >>> from.bits(), a, 0), from)
        : map(in, pack, from, from);
  }

  private static LongUnaryOperator element(Decoding in, Type to, Type from) {
    FloatFormat source = from.format();
    FloatFormat target = to.format();
    String whole = to == from ? in.takeAny("rni", "rzi", "rmi", "rpi") : "";
    Rounding toWhole = FloatModifiers.rounding(whole);
    Rounding rounding = FloatModifiers.takeRounding(in, target.bits() < source.bits());
    boolean ftz = (to == F32 || from == F32) && in.take("ftz");
    // Against the ISA, the hardware does not flush what it converts to f16.
    boolean flushesSource = ftz && from == F32 && to != Type.F16;
    double limit =
        in.take("satfinite") ? target.decode(target.infinity() - 1) : Double.POSITIVE_INFINITY;
    Clamp clamp = FloatModifiers.takeClamp(in);
    var reader = FloatArithmetic.nearest(source, flushesSource);
    var writer = new FloatArithmetic(target, rounding, ftz && to == F32, clamp);
    boolean keepsPayload = (to == F64 || from == F64) && clamp == Clamp.NONE;
    return a -> {
      double value = reader.read(a);
      if (keepsPayload && Double.isNaN(value)) {
        return target.quietNaN(source, flushesSource ? source.nan() : a);
      }
      return writer.write(
          Math.clamp(whole.isEmpty() ? value : toWhole.toWhole(value), -limit, limit));
    };
  }

  /** Tells whether a conversion without modifiers is a move, which leaves even a NaN alone. */
  private static boolean keepsBits(Type to, Type from) {
    return to == F32 ? from == F32 || from == Type.BF16 : to == F64 && from == F64;
  }

  /** The hardware does this on the bits, so a NaN with a small payload becomes an infinity. */
  private static long toTf32AwayFromZero(long bits, boolean finite) {
    FloatFormat f32 = FloatFormat.F32;
    long unit = 1 << 13;
    long rounded = (f32.magnitude(bits) < f32.infinity() ? bits + unit / 2 : bits) & -unit;
    return finite && f32.magnitude(rounded) >= f32.infinity() ? rounded - unit : rounded;
  }
}
