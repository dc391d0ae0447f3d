package dev.warpjar.backend.fake.differential;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far an approximate instruction may be from the true result. The fake gives the true result
 * rounded, so half a unit in the last place is allowed on top.
 */
record Tolerance(String text, int ulps, double absolute, double relative) {
  static final Tolerance EXACT = new Tolerance("exact", 0, 0, 0);

  private static final Pattern SYNTAX =
      Pattern.compile("(\\d+) ulp|2\\^(\\S+) (absolute|relative|absolute or relative)");

  static Tolerance parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a tolerance: " + text);
    }
    if (parts.group(1) != null) {
      return new Tolerance(text, Integer.parseInt(parts.group(1)), 0, 0);
    }
    double bound = Math.pow(2, Double.parseDouble(parts.group(2)));
    return new Tolerance(
        text, 0, text.contains("absolute") ? bound : 0, text.contains("relative") ? bound : 0);
  }

  boolean isExact() {
    return equals(EXACT);
  }

  /** Compares two registers, element by element. */
  boolean allows(Operand type, long expected, long actual) {
    if (expected == actual || isExact()) {
      return expected == actual;
    }
    Element element = type.element();
    for (int shift = 0; shift < type.count() * element.bits(); shift += element.bits()) {
      long mask = element.mask();
      if (!allows(element, (expected >>> shift) & mask, (actual >>> shift) & mask)) {
        return false;
      }
    }
    return true;
  }

  private boolean allows(Element element, long expected, long actual) {
    double x = element.decode(expected);
    double y = element.decode(actual);
    if (!Double.isFinite(x) || !Double.isFinite(y) || (x == 0 && y == 0)) {
      return expected == actual;
    }
    double ulp = Math.abs(element.decode(actual ^ 1) - y);
    double bound = Math.max(ulps * ulp, Math.max(absolute, relative * Math.abs(y)));
    // Below the normal range no format can keep a relative bound, only its last place.
    return Math.abs(x - y) <= Math.max(bound + ulp / 2, ulp);
  }
}
