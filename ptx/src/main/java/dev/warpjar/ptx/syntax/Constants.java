package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.syntax.Operand.Int;
import dev.warpjar.ptx.syntax.Operand.Real;
import dev.warpjar.ptx.syntax.Operand.Single;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Literals, and the ISA's rules for constant expressions. Empty stands for "not allowed". */
final class Constants {
  private static final Pattern DECIMAL = Pattern.compile("[0-9]*+\\.?+[0-9]*+(e[+-]?+[0-9]++)?+");

  private Constants() {}

  static Optional<Operand> literal(String spelling) {
    String text = spelling.toLowerCase(Locale.ROOT);
    try {
      if (text.startsWith("0f") && text.length() == 10) {
        return Optional.of(new Single(Integer.parseUnsignedInt(text.substring(2), 16)));
      }
      if (text.startsWith("0d") && text.length() == 18) {
        return Optional.of(new Real(Long.parseUnsignedLong(text.substring(2), 16)));
      }
      if ((text.contains(".") || text.contains("e")) && DECIMAL.matcher(text).matches()) {
        return real(Double.parseDouble(text));
      }
      boolean suffixed = text.endsWith("u");
      int radix = text.startsWith("0x") ? 16 : text.startsWith("0b") ? 2 : 0;
      String digits = text.substring(radix == 0 ? 0 : 2, text.length() - (suffixed ? 1 : 0));
      long value =
          Long.parseUnsignedLong(digits, radix > 0 ? radix : text.startsWith("0") ? 8 : 10);
      return Optional.of(new Int(value, suffixed || value < 0));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  static Optional<Operand> unary(String operator, Operand operand) {
    return switch (operand) {
      case Operand same when operator.equals("+") -> Optional.of(same);
      case Int(long value, boolean unsigned) when operator.equals("-") ->
          Optional.of(new Int(-value, unsigned));
      case Int(long value, _) when operator.equals("~") -> Optional.of(new Int(~value, true));
      case Int(long value, _) -> truth(value == 0);
      case Single(int bits) when operator.equals("-") ->
          Optional.of(new Single(bits ^ Integer.MIN_VALUE));
      case Real(long bits) when operator.equals("-") ->
          Optional.of(new Real(bits ^ Long.MIN_VALUE));
      case Operand.Name name when operator.equals("!") -> Optional.of(new Operand.Not(name));
      case Operand.Name name when operator.equals("-") -> Optional.of(new Operand.Negated(name));
      default -> Optional.empty();
    };
  }

  static Optional<Operand> binary(String operator, Operand left, Operand right) {
    if (left instanceof Int a && right instanceof Int b) {
      return integers(operator, a, b);
    }
    if (isNumber(left) && isNumber(right)) {
      return reals(operator, toDouble(left), toDouble(right));
    }
    if (right instanceof Int(long bytes, _) && (operator.equals("+") || operator.equals("-"))) {
      return offset(left, operator.equals("+") ? bytes : -bytes);
    }
    if (left instanceof Int(long bytes, _) && operator.equals("+")) {
      return offset(right, bytes);
    }
    return operator.equals("|") && right instanceof Operand.Name && !(left instanceof Operand.Pair)
        ? Optional.of(new Operand.Pair(left, right))
        : Optional.empty();
  }

  private static Optional<Operand> offset(Operand base, long bytes) {
    return switch (base) {
      case Operand.Offset(Operand inner, long first) ->
          Optional.of(new Operand.Offset(inner, first + bytes));
      case Operand.Name _, Operand.Generic _, Operand.Element _ ->
          Optional.of(new Operand.Offset(base, bytes));
      default -> Optional.empty();
    };
  }

  private static Optional<Operand> integers(String operator, Int left, Int right) {
    long a = left.value();
    long b = right.value();
    boolean unsigned = left.isUnsigned() || right.isUnsigned();
    if (b == 0 && (operator.equals("/") || operator.equals("%"))) {
      return Optional.empty();
    }
    return switch (operator) {
      case "+" -> Optional.of(new Int(a + b, unsigned));
      case "-" -> Optional.of(new Int(a - b, unsigned));
      case "*" -> Optional.of(new Int(a * b, unsigned));
      case "/" -> Optional.of(new Int(unsigned ? Long.divideUnsigned(a, b) : a / b, unsigned));
      case "%" -> Optional.of(new Int(Long.remainderUnsigned(a, b), false));
      case "<<" -> Optional.of(new Int(a << b, left.isUnsigned()));
      case ">>" -> Optional.of(new Int(left.isUnsigned() ? a >>> b : a >> b, left.isUnsigned()));
      case "&" -> Optional.of(new Int(a & b, true));
      case "|" -> Optional.of(new Int(a | b, true));
      case "^" -> Optional.of(new Int(a ^ b, true));
      case "&&" -> truth(a != 0 && b != 0);
      case "||" -> truth(a != 0 || b != 0);
      default -> compare(operator, unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b));
    };
  }

  private static Optional<Operand> reals(String operator, double a, double b) {
    return switch (operator) {
      case "+" -> real(a + b);
      case "-" -> real(a - b);
      case "*" -> real(a * b);
      case "/" -> real(a / b);
      default -> compare(operator, a == b ? 0 : Double.compare(a, b));
    };
  }

  private static Optional<Operand> compare(String operator, int order) {
    return switch (operator) {
      case "<" -> truth(order < 0);
      case "<=" -> truth(order <= 0);
      case ">" -> truth(order > 0);
      case ">=" -> truth(order >= 0);
      case "==" -> truth(order == 0);
      case "!=" -> truth(order != 0);
      default -> Optional.empty();
    };
  }

  private static boolean isNumber(Operand operand) {
    return operand instanceof Int || operand instanceof Real || operand instanceof Single;
  }

  private static double toDouble(Operand number) {
    return switch (number) {
      case Real(long bits) -> Double.longBitsToDouble(bits);
      case Single(int bits) -> Float.intBitsToFloat(bits);
      default -> (double) ((Int) number).value();
    };
  }

  private static Optional<Operand> real(double value) {
    return Optional.of(new Real(Double.doubleToRawLongBits(value)));
  }

  private static Optional<Operand> truth(boolean value) {
    return Optional.of(new Int(value ? 1 : 0, false));
  }
}
