package dev.warpjar.backend.fake.isa;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.isa.number.Clamp;
import dev.warpjar.backend.fake.isa.number.Rounding;

/** Reads the modifiers that floating-point instructions share. */
final class FloatModifiers {
  private FloatModifiers() {}

  /** Takes the rounding direction, which is to nearest if there is none. */
  static Rounding takeRounding(Decoding in) {
    return rounding(in.takeAny("rn", "rz", "rm", "rp"));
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
