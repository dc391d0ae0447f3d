package dev.warpjar.cli.run;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types in which the command line spells a number. */
enum ScalarType {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64;

  private static final Pattern INTEGER =
      Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}{1,100})|([0-9]{1,100}))");
  private static final Pattern NOT_FINITE =
      Pattern.compile("([+-]?)(?:(inf|infinity)|nan)", Pattern.CASE_INSENSITIVE);

  private final int bits = Integer.parseInt(name().substring(1));
  private final Kind kind = name().startsWith("F") ? Kind.FLOAT : Kind.INTEGER;

  static Optional<ScalarType> named(String name) {
    return Arrays.stream(values()).filter(type -> type.toString().equals(name)).findFirst();
  }

  /** PTX does not keep a parameter's sign, so only the width and the kind must agree. */
  boolean fits(KernelParameter parameter) {
    return parameter.sizeBytes() * Byte.SIZE == bits
        && (parameter.kind() == kind || parameter.kind() == Kind.BYTES);
  }

  /** Returns the value as a launch takes it. */
  Number parse(String text) {
    return kind == Kind.FLOAT ? parseFloating(text) : parseInteger(text);
  }

  private Number parseInteger(String text) {
    Matcher parts = INTEGER.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "its value is not an integer. Write one like %s:42 or %s:0x2a.".formatted(this, this));
    }
    BigInteger value =
        parts.group(2) != null
            ? new BigInteger(parts.group(1) + parts.group(2), 16)
            : new BigInteger(text);
    BigInteger least =
        name().startsWith("U") ? BigInteger.ZERO : BigInteger.TWO.pow(bits - 1).negate();
    BigInteger most = least.add(BigInteger.TWO.pow(bits)).subtract(BigInteger.ONE);
    if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
      throw new IllegalArgumentException(
          "its value is out of range. %s takes %s to %s.".formatted(this, least, most));
    }
    return switch (bits) {
      case 8 -> value.byteValue();
      case 16 -> value.shortValue();
      case 32 -> value.intValue();
      default -> value.longValue();
    };
  }

  private Number parseFloating(String text) {
    Matcher notFinite = NOT_FINITE.matcher(text);
    boolean finite = !notFinite.matches();
    String java =
        finite ? text : notFinite.group(1) + (notFinite.group(2) != null ? "Infinity" : "NaN");
    Number value;
    try {
      value =
          switch (bits) {
            case 16 -> toHalf(Double.parseDouble(java));
            case 32 -> Float.parseFloat(java);
            default -> Double.parseDouble(java);
          };
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "its value is not a number. Write one like %s:-1.5e3, with a point for decimals."
              .formatted(this),
          e);
    }
    double rounded = value instanceof Short half ? Float.float16ToFloat(half) : value.doubleValue();
    if (finite && Double.isInfinite(rounded)) {
      throw new IllegalArgumentException(
          "its value is too large for %s. Write %s:inf if you mean that.".formatted(this, this));
    }
    return value;
  }

  /** Rounds to an odd float on the way, so that rounding twice gives what rounding once would. */
  private static short toHalf(double value) {
    float near = (float) value;
    boolean inexactAndEven = near != value && (Float.floatToRawIntBits(near) & 1) == 0;
    return Float.floatToFloat16(inexactAndEven ? Math.nextAfter(near, value) : near);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
