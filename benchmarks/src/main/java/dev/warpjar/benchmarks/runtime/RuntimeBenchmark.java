package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Summary;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The runtime's costs, ending in one table of figures and targets. */
public record RuntimeBenchmark(String name, String summary, boolean whole) implements Benchmark {
  public static final Benchmark LAUNCH =
      new RuntimeBenchmark("launch", "A launch through a generated method.", false);
  public static final Benchmark WHOLE =
      new RuntimeBenchmark("runtime", "Launches, graphs, copies, allocation and start-up.", true);

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<Event> events =
        (whole ? Event.all() : Event.LAUNCHES)
            .stream().filter(event -> bench.wants(event.title())).toList();
    boolean startup = whole && bench.wants(Startup.TITLE);
    if (events.isEmpty() && !startup) {
      return;
    }
    Summary table = bench.summary(Field.FFM, Field.NAMES);
    try (Field field = new Field(bench)) {
      for (Event event : events) {
        Race race = field.lineUp(event.race(), event.work(), event.bytes());
        Standings standings = bench.run(race, event.duration());
        field.verify();
        table.add(standings, event.target());
      }
      if (startup) {
        table.add(bench.run(Startup.race(bench, field), Duration.ofSeconds(1)), Startup.TARGET);
      }
    }
  }
}
