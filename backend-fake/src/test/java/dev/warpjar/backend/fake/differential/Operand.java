package dev.warpjar.backend.fake.differential;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A register's content: {@code count} elements side by side, drawn from a range. */
record Operand(Element element, int count, Range range) {
  private static final Pattern SYNTAX = Pattern.compile("(\\w+?)(?:x(\\d))?(?::(\\w+))?");

  static Operand parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not an operand: " + text);
    }
    return new Operand(
        Element.named(parts.group(1)),
        parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)),
        parts.group(3) == null
            ? Range.ANY
            : Range.valueOf(parts.group(3).toUpperCase(Locale.ROOT)));
  }

  boolean isPredicate() {
    return element.bits() == 1;
  }

  /** Returns the width of its register. As in nvcc's output, a byte lives in 16 bits. */
  int registerBits() {
    return Math.max(16, element.bits() * count);
  }
}
