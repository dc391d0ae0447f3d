package dev.warpjar.runtime.graph;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The capture streams of one recording's branches, and which of them takes the work just now. */
final class Branches {
  private final WorkQueue queue;
  private final Context context;

  /** A stream's branches serve it again, since each stream costs device memory. */
  private final Map<Long, List<Long>> byParent = new HashMap<>();

  private long current;

  Branches(WorkQueue queue, long trunk) {
    this.queue = queue;
    this.context = queue.context;
    this.current = trunk;
  }

  long current() {
    return current;
  }

  /** Records each piece behind the work so far, and later work behind them all. */
  void record(List<Runnable> pieces) {
    GraphBranches driver = context.driver.feature(GraphBranches.class).orElse(null);
    if (driver == null || pieces.size() < 2) {
      pieces.forEach(Runnable::run);
      return;
    }
    long parent = current;
    List<Long> forked = new ArrayList<>();
    Runnable joinAll = () -> forked.forEach(branch -> driver.join(context.handle, parent, branch));
    try {
      for (Runnable piece : pieces) {
        long branch = branchOf(parent, forked.size());
        context.run(() -> driver.fork(context.handle, parent, branch));
        forked.add(branch);
        recordOn(branch, piece);
      }
    } catch (RuntimeException | Error e) {
      try {
        context.run(joinAll);
      } catch (RuntimeException spoilt) {
        e.addSuppressed(spoilt);
      }
      throw e;
    }
    context.run(joinAll);
  }

  private long branchOf(long parent, int index) {
    List<Long> streams = byParent.computeIfAbsent(parent, _ -> new ArrayList<>());
    if (index == streams.size()) {
      context.run(
          () -> streams.add(LongCalls.get(() -> context.driver.createStream(context.handle))));
    }
    return streams.get(index);
  }

  private void recordOn(long branch, Runnable piece) {
    long parent = current;
    long olderLoan = queue.newestLoan();
    current = branch;
    try {
      piece.run();
    } finally {
      queue.endLoansAfter(olderLoan); // Their later work would not be joined.
      current = parent;
    }
  }

  /** Call it once the capture has ended. */
  void destroy() {
    for (List<Long> streams : byParent.values()) {
      streams.forEach(
          each -> context.quietly(() -> context.driver.destroyStream(context.handle, each)));
    }
  }
}
