package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.F64;
import static dev.warpjar.backend.fake.compute.Type.S32;
import static dev.warpjar.backend.fake.compute.Type.U64;

import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;

/** {@code cvt} to and from integers. A result is extended, as it may go to a wider register. */
final class ConvertInstructions {
  private ConvertInstructions() {}

  static Operation decode(Decoding in) {
    if (in.take("pack")) {
      return pack(in);
    }
    Type to = Type.take(in, ConvertInstructions::isNumber);
    if (to.isFloat() && Type.peek(in).isFloat()) {
      return FloatConversions.decode(in, to);
    }
    Type from = Type.take(in, type -> isNumber(type) && !type.isPair() && !to.isPair());
    if (to.isFloat()) {
      return map(in, toFloat(in, to, from), from);
    }
    return map(in, from.isFloat() ? fromFloat(in, to, from) : resize(in, to, from), from);
  }

  private static LaneFunction resize(Decoding in, Type to, Type from) {
    if (!in.take("sat")) {
      return (a, _, _) -> to.extend(from.extend(a));
    }
    return (a, _, _) -> from == U64 && a < 0 ? to.max() : to.saturate(from.extend(a));
  }

  private static LaneFunction toFloat(Decoding in, Type to, Type from) {
    Rounding rounding = FloatModifiers.takeRounding(in, true);
    var floats =
        new FloatArithmetic(to.format(), rounding, in.take("ftz"), FloatModifiers.takeClamp(in));
    if (from != U64 && floats.equals(FloatArithmetic.nearest(F32.format(), false))) {
      return (a, _, _) -> B32.extend(Float.floatToRawIntBits((float) from.extend(a)));
    }
    return (a, _, _) -> floats.fromInteger(from.extend(a), from.isSigned());
  }

  private static LaneFunction fromFloat(Decoding in, Type to, Type from) {
    Rounding rounding = FloatModifiers.rounding(in.takeOne("rni", "rzi", "rmi", "rpi"));
    FloatArithmetic floats = FloatArithmetic.nearest(from.format(), in.take("ftz"));
    in.take("sat"); // The result saturates with or without it.
    long forNaN = from == F64 || to.bits() == 64 ? to.extend(1L << (to.bits() - 1)) : 0;
    return (a, _, _) -> {
      double whole = rounding.toWhole(floats.read(a));
      if (Double.isNaN(whole)) {
        return forNaN;
      }
      boolean beyondLong = to == U64 && whole >= 0x1p63;
      return beyondLong ? (long) (whole - 0x1p63) | Long.MIN_VALUE : to.saturate((long) whole);
    };
  }

  private static Operation pack(Decoding in) {
    in.takeOne("sat");
    Type to =
        Type.take(in, Type.U2, Type.S2, Type.U4, Type.S4, Type.U8, Type.S8, Type.U16, Type.S16);
    Type.take(in, S32);
    LaneFunction pack =
        (a, b, c) -> {
          long upper = (c << to.bits()) | (to.saturate(S32.extend(a)) & to.mask());
          return B32.extend((upper << to.bits()) | (to.saturate(S32.extend(b)) & to.mask()));
        };
    return to.bits() == 16 ? map(in, pack, S32, S32) : map(in, pack, S32, S32, Type.take(in, B32));
  }

  private static boolean isNumber(Type type) {
    return type.isFloat() || type.isInteger() || type == Type.U8 || type == Type.S8;
  }
}
