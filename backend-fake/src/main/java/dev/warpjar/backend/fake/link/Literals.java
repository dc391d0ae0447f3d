package dev.warpjar.backend.fake.link;

import dev.warpjar.ptx.syntax.Operand;
import java.util.OptionalLong;

/** The bits of a number in the text, as the type that it is used for. */
final class Literals {
  private Literals() {}

  /** Returns nothing for an operand that is no number. */
  static OptionalLong bits(Operand operand, String type) {
    return switch (operand) {
      case Operand.Int(long value, _) when type.equals("pred") ->
          OptionalLong.of(value != 0 ? 1 : 0);
      case Operand.Int(long value, _) -> OptionalLong.of(real((double) value, type, value));
      case Operand.Single(int bits) when type.equals("f64") ->
          OptionalLong.of(Double.doubleToRawLongBits(Float.intBitsToFloat(bits)));
      case Operand.Single(int bits) -> OptionalLong.of(Integer.toUnsignedLong(bits));
      case Operand.Real(long bits) when type.equals("f64") -> OptionalLong.of(bits);
      case Operand.Real(long bits) ->
          OptionalLong.of(
              real(Double.longBitsToDouble(bits), type.equals("b32") ? "f32" : type, bits));
      default -> OptionalLong.empty();
    };
  }

  private static long real(double value, String type, long otherwise) {
    return switch (type) {
      case "f32" -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
      case "f64" -> Double.doubleToRawLongBits(value);
      default -> otherwise;
    };
  }
}
