package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** How long callers waited for their answers, turn by turn. */
final class Latencies {
  private static final int MOST_P99_OVER_MEDIAN = 3;

  private final int requestsInTurn;
  private final List<long[]> turns = new ArrayList<>();

  Latencies(int requestsInTurn) {
    this.requestsInTurn = requestsInTurn;
  }

  /** Adds each caller's waits in nanoseconds, unless they are only the lead-in to a turn. */
  void addTurn(long[][] waits) {
    long[] all = Arrays.stream(waits).flatMapToLong(Arrays::stream).toArray();
    if (all.length == requestsInTurn) {
      turns.add(all);
    }
  }

  /** Judges all the requests of the last turns. The earlier ones were the warm-up. */
  Verdict judgeLast(int count) {
    long[] sorted =
        turns.stream().skip(turns.size() - count).flatMapToLong(Arrays::stream).sorted().toArray();
    double median = sorted[sorted.length / 2];
    double p99 = sorted[(int) (sorted.length * 0.99)];
    return Verdict.of(
        "p99 < " + MOST_P99_OVER_MEDIAN + " x the median",
        p99 < MOST_P99_OVER_MEDIAN * median,
        String.format(
            Locale.ROOT, "%.2f (%.0f and %.0f us)", p99 / median, p99 / 1e3, median / 1e3));
  }
}
