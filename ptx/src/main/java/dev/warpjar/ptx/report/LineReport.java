package dev.warpjar.ptx.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** One source line, over all kernels and tiers. */
public final class LineReport {
  public final Tally.Line line;

  /** Each kernel's own counts. */
  final Map<String, LineReport> kernels = new TreeMap<>();

  private final long[] counts = new long[Metric.ALL.size()];
  private final Map<Integer, Ways> conditions = new TreeMap<>();

  /** How many threads went either way. */
  public record Ways(long taken, long passed) {
    private static final Comparator<Ways> BY_COVERAGE =
        Comparator.comparingInt(Ways::covered)
            .thenComparingLong(Ways::taken)
            .thenComparingLong(Ways::passed);

    public int covered() {
      return Long.signum(taken) + Long.signum(passed);
    }
  }

  LineReport(Tally.Line line) {
    this.line = line;
  }

  void add(String kernel, long[] numbers) {
    Arrays.setAll(counts, i -> counts[i] + numbers[i]);
    if (!kernel.isEmpty()) {
      kernels.computeIfAbsent(kernel, _ -> new LineReport(line)).add("", numbers);
    }
  }

  /**
   * Copies of one condition may have opposite senses, so they are not added. The best covered
   * stands for all.
   */
  void addBranch(int column, long taken, long passed) {
    conditions.merge(column, new Ways(taken, passed), BinaryOperator.maxBy(Ways.BY_COVERAGE));
  }

  public long count(Metric metric) {
    return counts[metric.index()];
  }

  public boolean hasRun() {
    return count(Metric.THREADS) > 0;
  }

  public List<Ways> conditions() {
    return List.copyOf(conditions.values());
  }
}
