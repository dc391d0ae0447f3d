package dev.warpjar.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Several contenders doing the same work in turns.
 *
 * <p>A driver call's cost drifts by more, from one second or process to the next, than contenders
 * differ. So each round gives every contender one short turn, in a shuffled order, and ratios are
 * taken within rounds. The first contender is the reference.
 */
public final class Race {
  private static final int FEWEST_ROUNDS = 3;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final String title;
  private final Unit unit;
  private final int operations;
  private final List<Entry> entries = new ArrayList<>();

  private record Entry(Trial trial, boolean countsGarbage, Standings.Turns turns) {}

  /** Describes a race in which each turn does this many operations. */
  public Race(String title, Unit unit, int operations) {
    this.title = title;
    this.unit = unit;
    this.operations = operations;
  }

  /** Adds a contender that works in this JVM, whose garbage is counted. */
  public Race add(String name, Trial trial) {
    entries.add(new Entry(trial, true, new Standings.Turns(name)));
    return this;
  }

  /** Adds a contender that works in native code or in another process. */
  public Race addForeign(String name, Trial trial) {
    entries.add(new Entry(trial, false, new Standings.Turns(name)));
    return this;
  }

  /** Spends the first third warming up. {@link Bench#run} also heeds the user and prints. */
  public Standings run(Duration duration) {
    List<Entry> order = new ArrayList<>(entries);
    Random random = new Random(1);
    long start = System.nanoTime();
    do {
      order.forEach(this::takeTurn);
    } while (System.nanoTime() - start < duration.toNanos() / 3);
    order.forEach(entry -> entry.turns.clear());
    for (int round = 0;
        round < FEWEST_ROUNDS || System.nanoTime() - start < duration.toNanos();
        round++) {
      Collections.shuffle(order, random);
      order.forEach(this::takeTurn);
    }
    return new Standings(title, unit, operations, entries.stream().map(Entry::turns).toList());
  }

  private void takeTurn(Entry entry) {
    // The last contender left its own data in the caches, and perhaps its own context on the GPU.
    if (operations >= 10) {
      entry.trial.nanosFor(operations / 10);
    }
    long before = THREADS.getTotalThreadAllocatedBytes();
    long nanos = entry.trial.nanosFor(operations);
    long garbage = THREADS.getTotalThreadAllocatedBytes() - before;
    entry.turns.add(
        (double) nanos / operations,
        entry.countsGarbage ? (double) garbage / operations : Double.NaN);
  }
}
