package dev.warpjar.backend.fake.count;

import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Observer;
import dev.warpjar.backend.fake.machine.Observers;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.ptx.report.Metric;
import dev.warpjar.ptx.report.SourceMap;
import dev.warpjar.ptx.report.Tally;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;

/**
 * Counts at each step of one launch, beside its other observers, and adds that to tallies at the
 * end.
 */
public final class LaunchCounts implements Observers {
  /** A step has its metrics, and then the threads for which its guard held. */
  private static final int COLUMNS = Metric.ALL.size() + 1;

  private final Grid grid;
  private final SourceMap sources;
  private final Observers others;
  private final Step[] steps;
  private final AtomicLongArray counts;

  public LaunchCounts(Grid grid, SourceMap sources, Observers others) {
    this.grid = grid;
    this.sources = sources;
    this.others = others;
    this.steps = grid.program.code().steps;
    this.counts = new AtomicLongArray(steps.length * COLUMNS);
  }

  void add(int position, Metric metric, long amount) {
    if (amount != 0) {
      counts.addAndGet(position * COLUMNS + metric.index(), amount);
    }
  }

  void addTaken(int position, int threads) {
    counts.addAndGet((position + 1) * COLUMNS - 1, threads);
  }

  @Override
  public OfCluster forCluster() {
    OfCluster cluster = others.forCluster();
    return block -> {
      Function<Threads, Observer> ofWarps = cluster.forWarpsOf(block);
      return warp -> new WarpCounts(this, warp, ofWarps.apply(warp));
    };
  }

  @Override
  public void close() {
    others.close();
    grid.machine.settings().tallies().forEach(this::addTo);
  }

  private void addTo(Tally tally) {
    String kernel = grid.kernel();
    Map<Tally.Line, Long> threads = new HashMap<>();
    for (int position = 0; position < steps.length; position++) {
      SourceMap.Site site = sources.find(steps[position].line().instruction());
      long reached = counts.get(position * COLUMNS + Metric.THREADS.index());
      if (site == null || reached == 0) {
        continue;
      }
      site.lines().forEach(line -> threads.merge(line, reached, Math::max));
      for (Metric metric : Metric.ALL) {
        long amount = counts.get(position * COLUMNS + metric.index());
        if (metric != Metric.THREADS && amount != 0) {
          tally.add(kernel, site.lines().getFirst(), metric, amount);
        }
      }
      if (site.branch() != null && steps[position].guard() != Step.UNGUARDED) {
        long taken = counts.get((position + 1) * COLUMNS - 1);
        tally.add(site.branch(), taken, reached - taken);
      }
    }
    threads.forEach((line, count) -> tally.add(kernel, line, Metric.THREADS, count));
  }
}
