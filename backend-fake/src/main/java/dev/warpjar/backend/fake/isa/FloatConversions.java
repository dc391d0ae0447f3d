package dev.warpjar.backend.fake.isa;

import static dev.warpjar.backend.fake.isa.Operands.map;
import static dev.warpjar.backend.fake.isa.Type.F32;
import static dev.warpjar.backend.fake.isa.Type.F64;
import static dev.warpjar.backend.fake.isa.Type.TF32;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.isa.number.Clamp;
import dev.warpjar.backend.fake.isa.number.FloatArithmetic;
import dev.warpjar.backend.fake.isa.number.FloatFormat;
import dev.warpjar.backend.fake.isa.number.Rounding;
import java.util.function.LongUnaryOperator;

/** {@code cvt} from one floating-point format to another, or to a whole number in the same. */
final class FloatConversions {
  private FloatConversions() {}

  static Operation decode(Decoding in, Type to) {
    Type from = Type.take(in, type -> type.isFloat() && (to.isPair() || !type.isPair()));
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
    Rounding rounding =
        to == TF32 && in.take("rna") ? Rounding.RNA : FloatModifiers.takeRounding(in);
    boolean ftz = (to == F32 || from == F32) && in.take("ftz");
    boolean finite = in.take("satfinite");
    Clamp clamp = FloatModifiers.takeClamp(in);
    var reader = FloatArithmetic.nearest(source, ftz && from == F32);
    var writer = new FloatArithmetic(target, rounding, ftz && to == F32, clamp);
    boolean keepsPayload = (to == F64 || from == F64) && clamp == Clamp.NONE;
    Rounding toWhole = FloatModifiers.rounding(whole);
    return a -> {
      double value = reader.read(a);
      if (Double.isNaN(value)) {
        return keepsPayload ? target.quietNaN(source, a) : writer.write(value);
      }
      long bits = writer.write(whole.isEmpty() ? value : toWhole.toWhole(value));
      return finite && target.magnitude(bits) == target.infinity() ? bits - 1 : bits;
    };
  }
}
