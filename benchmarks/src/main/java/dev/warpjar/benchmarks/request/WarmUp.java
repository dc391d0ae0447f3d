package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Brings the JVM to the state of a service that has run for a while, as no short race would. */
final class WarmUp {
  private static final int REQUESTS = 30_000;
  private static final int BATCH = 100;
  private static final Duration LONGEST_FOR_EACH = Duration.ofSeconds(1);
  private static final int GARBAGE_BYTES = 64 << 10;
  private static final Duration LONGEST_FOR_HEAP = Duration.ofSeconds(3);

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the allocation.
  private static volatile byte[] garbage = {};

  private WarmUp() {}

  static void code(WarpjarRequests warpjar, Collection<Rival> rivals, int elements) {
    List<Trial> trials = new ArrayList<>();
    trials.add(warpjar.trial(Load.ONE_CALLER, elements, new Latencies(BATCH)));
    rivals.stream()
        .filter(Rival::isJava)
        .forEach(rival -> trials.add(rival.trial(Load.ONE_CALLER, elements)));
    for (Trial trial : trials) {
      repeat(REQUESTS / BATCH, LONGEST_FOR_EACH, () -> trial.nanosFor(BATCH));
    }
  }

  /** Every answer is a new array, and the first touch of a page of the heap is a page fault. */
  static void heap() {
    long arrays = 2 * Runtime.getRuntime().totalMemory() / GARBAGE_BYTES;
    repeat(arrays, LONGEST_FOR_HEAP, () -> garbage = new byte[GARBAGE_BYTES]);
  }

  private static void repeat(long times, Duration longest, Runnable step) {
    long start = System.nanoTime();
    for (long i = 0; i < times && System.nanoTime() - start < longest.toNanos(); i++) {
      step.run();
    }
  }
}
