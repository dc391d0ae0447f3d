package dev.warpjar.backend.fake.effect;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * One {@code %} conversion of C's {@code printf}. Java's formatter will not do: it rounds the
 * shortest decimal of a double and not its exact value, and has other rules for most flags.
 *
 * @param precision negative where the format gives none
 */
record Conversion(String flags, int width, int precision, char letter) {
  private static final int DEFAULT_PRECISION = 6;

  String ofText(String text) {
    return pad("", text, false);
  }

  String ofInteger(long bits, int bytes) {
    int unused = Long.SIZE - Byte.SIZE * bytes;
    boolean signed = letter == 'd' || letter == 'i';
    long value = signed ? bits << unused >> unused : bits << unused >>> unused;
    int radix = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
    String digits =
        value == 0 && precision == 0
            ? ""
            : Long.toUnsignedString(signed && value < 0 ? -value : value, radix);
    digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    String prefix = signed ? sign(value < 0) : has('#') && radix == 16 && value != 0 ? "0x" : "";
    if (has('#') && radix == 8 && !digits.startsWith("0")) {
      digits = "0" + digits;
    }
    return pad(prefix, digits, precision < 0);
  }

  String ofReal(double value) {
    String sign = sign(Double.doubleToRawLongBits(value) < 0);
    if (!Double.isFinite(value)) {
      return pad(sign, Double.isNaN(value) ? "nan" : "inf", false);
    }
    BigDecimal exact = new BigDecimal(Math.abs(value));
    int digits = precision < 0 ? DEFAULT_PRECISION : precision;
    return switch (Character.toLowerCase(letter)) {
      case 'f' -> pad(sign, fixed(exact, digits), true);
      case 'e' -> pad(sign, scientific(exact, digits), true);
      case 'g' -> pad(sign, general(exact, Math.max(1, digits)), true);
      default -> pad(sign + "0x", hexadecimal(Math.abs(value)), true);
    };
  }

  private String fixed(BigDecimal value, int decimals) {
    String text = value.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    return decimals == 0 && has('#') ? text + "." : text;
  }

  private String scientific(BigDecimal value, int decimals) {
    int exponent = exponent(value, decimals + 1);
    return fixed(value.scaleByPowerOfTen(-exponent), decimals)
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private String general(BigDecimal value, int digits) {
    int exponent = exponent(value, digits);
    String text =
        exponent < -4 || exponent >= digits
            ? scientific(value, digits - 1)
            : fixed(value, digits - 1 - exponent);
    return has('#') ? text : text.replaceFirst("(\\.[0-9]*[1-9])0*|\\.0+", "$1");
  }

  private static int exponent(BigDecimal value, int digits) {
    BigDecimal rounded = value.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    return value.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
  }

  private String hexadecimal(double value) {
    String java = String.format(Locale.ROOT, precision > 0 ? "%." + precision + "a" : "%a", value);
    String digits = java.substring("0x".length()).replaceFirst("p(?!-)", "p+");
    return precision > 0 ? digits : digits.replace(".0p", "p");
  }

  private String sign(boolean negative) {
    return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private String pad(String prefix, String body, boolean mayUseZeros) {
    int missing = Math.max(0, width - prefix.length() - body.length());
    String text;
    if (has('-')) {
      text = prefix + body + " ".repeat(missing);
    } else if (mayUseZeros && has('0')) {
      text = prefix + "0".repeat(missing) + body;
    } else {
      text = " ".repeat(missing) + prefix + body;
    }
    return Character.isUpperCase(letter) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }
}
