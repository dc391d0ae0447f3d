package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.compute.number.Clamp;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.decode.Decoding;

/** Reads the modifiers that floating-point instructions share. */
final class FloatModifiers {
  private FloatModifiers() {}

  /** Takes the rounding direction. Where it may be left out, it is to nearest. */
  static Rounding takeRounding(Decoding in, boolean required) {
    String[] names = {"rn", "rz", "rm", "rp"};
    return rounding(required ? in.takeOne(names) : in.takeAny(names));
  }

  /** Returns the direction of a modifier that rounds to a float or to a whole number. */
  static Rounding rounding(String modifier) {
    return switch (modifier) {
      case "rz", "rzi" -> Rounding.RZ;
      case "rm", "rmi" -> Rounding.RM;
      case "rp", "rpi" -> Rounding.RP;
      default -> Rounding.RN;
    };
  }

  static Clamp takeClamp(Decoding in) {
    return in.take("sat") ? Clamp.SAT : in.take("relu") ? Clamp.RELU : Clamp.NONE;
  }
}
