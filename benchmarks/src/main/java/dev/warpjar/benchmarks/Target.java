package dev.warpjar.benchmarks;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What Warpjar aims for, beside the quickest of some other contenders. */
public record Target(Kind kind, double bound, List<String> references, boolean garbageFree) {
  /** What the bound limits. */
  public enum Kind {
    TIME_RATIO,
    RATE_RATIO,
    EXTRA_MILLIS,
    MICROS
  }

  /** Less than the smallest object in a hundred calls: what the JVM's own threads leave. */
  private static final double NO_GARBAGE = 0.16;

  public static Target timeAtMost(double factor, String... references) {
    return new Target(Kind.TIME_RATIO, factor, List.of(references), false);
  }

  public static Target rateAtLeast(double factor, String reference) {
    return new Target(Kind.RATE_RATIO, factor, List.of(reference), false);
  }

  public static Target millisAbove(double millis, String reference) {
    return new Target(Kind.EXTRA_MILLIS, millis, List.of(reference), false);
  }

  public static Target microsAtMost(double micros) {
    return new Target(Kind.MICROS, micros, List.of(), false);
  }

  public Target withoutGarbage() {
    return new Target(kind, bound, references, true);
  }

  /** Judges the contender of this name. */
  public Verdict judge(Standings standings, String subject) {
    List<String> absent = references.stream().filter(name -> !standings.has(name)).toList();
    if (!absent.isEmpty()) {
      return new Verdict(describe(), Verdict.Result.NOT_JUDGED, "no " + String.join(", ", absent));
    }
    double value =
        switch (kind) {
          case TIME_RATIO -> standings.timeRatio(subject, quickest(standings));
          case RATE_RATIO -> standings.timeRatio(quickest(standings), subject);
          case EXTRA_MILLIS ->
              (standings.nanos(subject) - standings.nanos(quickest(standings))) / 1e6;
          case MICROS -> standings.nanos(subject) / 1e3;
        };
    boolean met = kind == Kind.RATE_RATIO ? value >= bound : value <= bound;
    String measured =
        String.format(Locale.ROOT, kind == Kind.EXTRA_MILLIS ? "%+.0f ms" : "%.3f", value);
    if (garbageFree) {
      double garbage = standings.garbageBytes(subject);
      met &= garbage < NO_GARBAGE;
      measured += String.format(Locale.ROOT, ", %.1f B", garbage);
    }
    return Verdict.of(describe(), met, measured);
  }

  private String quickest(Standings standings) {
    return references.stream().min(Comparator.comparingDouble(standings::nanos)).orElseThrow();
  }

  private String describe() {
    String number = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    String beside = (references.size() > 1 ? "the best of " : "") + String.join(", ", references);
    String aim =
        switch (kind) {
          case TIME_RATIO -> "time <= " + number + " x " + beside;
          case RATE_RATIO -> "rate >= " + number + " x " + beside;
          case EXTRA_MILLIS -> "<= " + beside + " + " + number + " ms";
          case MICROS -> "<= " + number + " us";
        };
    return garbageFree ? aim + ", 0 B" : aim;
  }
}
