package dev.warpjar.ptx.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What is slow at a line, and what to try.
 *
 * @param cost in turns of a multiprocessor's memory unit, roughly. It only orders the advice
 */
record Advice(LineReport at, double cost, String fault, String remedy) {
  /** A row that starts in mid-sector moves a quarter more, which is rarely worth a change. */
  private static final double TOLERATED_SECTORS = 1.3;

  private static final int SECTOR_BYTES = 32;

  /** In a transpose on an H200, a wasted sector takes as long as four or five conflicts. */
  private static final double COST_OF_A_SECTOR = 4;

  /** Lists the kernels at fault. Another instance of the same template may not be. */
  List<String> kernels() {
    return at.kernels.entrySet().stream()
        .filter(own -> of(own.getValue()).stream().anyMatch(it -> it.remedy.equals(remedy)))
        .map(Map.Entry::getKey)
        .toList();
  }

  static List<Advice> of(LineReport line) {
    List<Advice> all = new ArrayList<>();
    scattered(line, "Reads", Metric.LOAD_SECTORS, Metric.NEEDED_LOAD_SECTORS).ifPresent(all::add);
    scattered(line, "Writes", Metric.STORE_SECTORS, Metric.NEEDED_STORE_SECTORS)
        .ifPresent(all::add);
    long conflicts = line.count(Metric.LOAD_CONFLICTS) + line.count(Metric.STORE_CONFLICTS);
    if (conflicts > 0) {
      all.add(
          new Advice(
              line,
              (double) conflicts,
              format(
                  "Has %,d conflicts in the banks of shared memory%s.",
                  conflicts, line.count(Metric.ESTIMATED_ACCESSES) > 0 ? " (an estimate)" : ""),
              "Threads of a warp wait for each other when they use different words that lie a multiple of 32 words apart."
                  + " If they walk down a column, make each row one element longer."));
    }
    long local = line.count(Metric.LOCAL_BYTES);
    if (local > 0) {
      all.add(
          new Advice(
              line,
              (double) local / SECTOR_BYTES,
              format("Moves %,d bytes of local memory (an estimate).", local),
              "A thread's array stays in registers only if each index is a constant. Unroll the loop, or use shared memory."));
    }
    long divergent = line.count(Metric.DIVERGENT_BRANCHES);
    if (divergent > 0) {
      all.add(
          new Advice(
              line,
              (double) divergent,
              format("Splits a warp %,d times (an estimate).", divergent),
              "The warp then runs both ways in turn. If those are long, give neighbouring threads work that goes the same way."));
    }
    return all;
  }

  private static Optional<Advice> scattered(
      LineReport line, String verb, Metric moved, Metric needed) {
    long sectors = line.count(moved);
    long least = line.count(needed);
    return sectors <= TOLERATED_SECTORS * least
        ? Optional.empty()
        : Optional.of(
            new Advice(
                line,
                COST_OF_A_SECTOR * (sectors - least),
                format(
                    "%s %.1f times the global memory that it needs: %,d sectors of 32 bytes for %,d.",
                    verb, (double) sectors / least, sectors, least),
                "Let neighbouring threads use neighbouring addresses. Where they must cross rows, pass a tile through shared memory."));
  }

  @SuppressWarnings("AnnotateFormatMethod") // This module depends on no annotations of a checker.
  private static String format(String text, Object... values) {
    return String.format(Locale.ROOT, text, values);
  }
}
