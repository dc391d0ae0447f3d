package dev.warpjar.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What a {@link Race} measured. */
public final class Standings {
  private final String title;
  private final Unit unit;
  private final int operations;
  private final List<Turns> contenders;

  /** One contender's turns. */
  static final class Turns {
    private final String name;
    private final List<Double> nanos = new ArrayList<>();
    private double garbage;

    Turns(String name) {
      this.name = name;
    }

    void add(double nanosPerOperation, double bytesPerOperation) {
      nanos.add(nanosPerOperation);
      garbage += bytesPerOperation;
    }

    void clear() {
      nanos.clear();
      garbage = 0;
    }

    DoubleStream times() {
      return nanos.stream().mapToDouble(Double::doubleValue);
    }
  }

  Standings(String title, Unit unit, int operations, List<Turns> contenders) {
    this.title = title;
    this.unit = unit;
    this.operations = operations;
    this.contenders = contenders;
  }

  public String title() {
    return title;
  }

  public Unit unit() {
    return unit;
  }

  /** Returns how many turns of each contender count. They are its last. */
  public int rounds() {
    return contenders.getFirst().nanos.size();
  }

  public boolean has(String name) {
    return contenders.stream().anyMatch(turns -> turns.name.equals(name));
  }

  /** Returns the median time of one operation. */
  public double nanos(String name) {
    return quantile(turns(name).times(), 0.5);
  }

  /** Returns that median in the race's unit, to three digits. */
  public String figure(String name) {
    return shown(nanos(name));
  }

  /** Returns the median, over the rounds, of one contender's time divided by another's. */
  public double timeRatio(String name, String reference) {
    List<Double> own = turns(name).nanos;
    List<Double> other = turns(reference).nanos;
    return quantile(
        IntStream.range(0, own.size()).mapToDouble(i -> own.get(i) / other.get(i)), 0.5);
  }

  /** Returns the mean bytes that all threads allocated for one operation, or NaN if foreign. */
  public double garbageBytes(String name) {
    Turns turns = turns(name);
    return turns.garbage / turns.nanos.size();
  }

  String table() {
    Turns first = contenders.getFirst();
    StringBuilder text = new StringBuilder();
    text.append("%s (%d rounds of %d)\n".formatted(title, rounds(), operations));
    String row = "  %-24s %9s %19s %16s %10s\n";
    text.append(row.formatted("", unit.name(), "quartiles", "time / first's", "garbage B"));
    for (Turns turns : contenders) {
      double garbage = garbageBytes(turns.name);
      text.append(
          row.formatted(
              turns.name,
              figure(turns.name),
              shown(quantile(turns.times(), 0.25)) + " .. " + shown(quantile(turns.times(), 0.75)),
              String.format(Locale.ROOT, "%.3f", timeRatio(turns.name, first.name)),
              Double.isNaN(garbage) ? "" : String.format(Locale.ROOT, "%.1f", garbage)));
    }
    return text.toString();
  }

  private String shown(double nanos) {
    BigDecimal value = BigDecimal.valueOf(unit.fromNanos().applyAsDouble(nanos));
    BigDecimal rounded = value.round(new MathContext(3));
    return rounded.setScale(rounded.scale() + 3 - rounded.precision()).toPlainString();
  }

  private Turns turns(String name) {
    return contenders.stream()
        .filter(turns -> turns.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " was not in " + title));
  }

  private static double quantile(DoubleStream values, double fraction) {
    double[] sorted = values.sorted().toArray();
    return sorted[(int) Math.round((sorted.length - 1) * fraction)];
  }
}
