package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Race;
import java.io.IOException;
import java.time.Duration;

/** The runtime's costs, ending in one table of figures and targets. */
public record RuntimeBenchmark(String name, String summary, boolean whole) implements Benchmark {
  public static final Benchmark LAUNCH =
      new RuntimeBenchmark("launch", "A launch through a generated method.", false);
  public static final Benchmark WHOLE =
      new RuntimeBenchmark("runtime", "Launches, graphs, copies, allocation and start-up.", true);

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Summary table = new Summary();
    try (Field field = new Field(bench)) {
      for (Event event : whole ? Event.all() : Event.LAUNCHES) {
        if (bench.wants(event.title())) {
          Race race = field.lineUp(event.race(), event.work(), event.bytes());
          table.add(bench.run(race, event.duration()), event.target());
        }
      }
      field.verify();
      if (whole && bench.wants(Startup.TITLE)) {
        table.add(bench.run(Startup.race(bench, field), Duration.ofSeconds(1)), Startup.TARGET);
      }
    }
    bench.out().println(table);
  }
}
