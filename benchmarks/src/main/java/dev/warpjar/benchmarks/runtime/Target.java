package dev.warpjar.benchmarks.runtime;

import static dev.warpjar.benchmarks.runtime.Field.FFM;

import dev.warpjar.benchmarks.Standings;
import java.math.BigDecimal;
import java.util.Locale;

/** What the ffm backend aims for, beside another contender. */
record Target(Kind kind, double bound, String reference, boolean garbageFree) {
  enum Kind {
    TIME_RATIO,
    RATE_RATIO,
    EXTRA_MILLIS
  }

  /** Less than the smallest object in a hundred calls: what the JVM's own threads leave. */
  private static final double NO_GARBAGE = 0.16;

  static Target timeAtMost(double factor, String reference) {
    return new Target(Kind.TIME_RATIO, factor, reference, false);
  }

  static Target rateAtLeast(double factor, String reference) {
    return new Target(Kind.RATE_RATIO, factor, reference, false);
  }

  static Target millisAbove(double millis, String reference) {
    return new Target(Kind.EXTRA_MILLIS, millis, reference, false);
  }

  Target withoutGarbage() {
    return new Target(kind, bound, reference, true);
  }

  String describe() {
    String number = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    String aim =
        switch (kind) {
          case TIME_RATIO -> "time <= " + number + " x " + reference;
          case RATE_RATIO -> "rate >= " + number + " x " + reference;
          case EXTRA_MILLIS -> "<= " + reference + " + " + number + " ms";
        };
    return garbageFree ? aim + ", 0 B" : aim;
  }

  String verdict(Standings standings) {
    if (!standings.has(reference)) {
      return "no " + reference;
    }
    double value =
        switch (kind) {
          case TIME_RATIO -> standings.timeRatio(FFM, reference);
          case RATE_RATIO -> standings.timeRatio(reference, FFM);
          case EXTRA_MILLIS -> (standings.nanos(FFM) - standings.nanos(reference)) / 1e6;
        };
    boolean met = kind == Kind.RATE_RATIO ? value >= bound : value <= bound;
    String measured =
        String.format(Locale.ROOT, kind == Kind.EXTRA_MILLIS ? "%+.0f ms" : "%.3f", value);
    if (garbageFree) {
      double garbage = standings.garbageBytes(FFM);
      met &= garbage < NO_GARBAGE;
      measured += String.format(Locale.ROOT, ", %.1f B", garbage);
    }
    return (met ? "met: " : "MISSED: ") + measured;
  }
}
