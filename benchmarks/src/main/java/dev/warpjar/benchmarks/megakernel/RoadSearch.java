package dev.warpjar.benchmarks.megakernel;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.examples.bfs.DeviceSearch;
import dev.warpjar.examples.bfs.Graph;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Strategy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** The example's breadth-first search on a road-like graph, in each strategy. */
final class RoadSearch {
  private static final String TITLE = "BFS of a road-like graph of a million vertices";
  private static final int SIDE = 1005;

  /** Leaves 2.8 roads at a junction, as real road networks have. */
  private static final double ROADS_KEPT = 0.7;

  private RoadSearch() {}

  static void race(Bench bench, Device gpu) {
    if (!bench.wants(TITLE)) {
      return;
    }
    Graph graph = roads();
    int source = graph.vertex(0);
    int[] expected = graph.distancesOnHost(source);
    DeviceSearch search = new DeviceSearch(gpu, graph);
    Race race = new Race(TITLE, Unit.MILLISECONDS, 1);
    race.add("planner's choice", checked(search, source, any -> any, expected));
    for (Strategy strategy : new Strategy[] {Strategy.GRAPH, Strategy.HOST_LOOP}) {
      race.add(
          "forced " + strategy,
          checked(search, source, any -> any.withStrategy(strategy), expected));
    }
    race.add("one host core", Trial.of(() -> graph.distancesOnHost(source), () -> {}));
    bench.run(race, Duration.ofMillis(1500));
    long reached = Arrays.stream(expected).filter(distance -> distance >= 0).count();
    bench.out().println(graph.size() + " vertices, " + reached + " reached");
    search.run(source, any -> any).forEach(leg -> bench.out().println(leg.plan() + ". " + leg));
    bench.out().println();
  }

  private static Trial checked(
      DeviceSearch search, int source, UnaryOperator<Iteration> how, int[] expected) {
    return _ -> {
      long start = System.nanoTime();
      search.run(source, how);
      long nanos = System.nanoTime() - start;
      if (!Arrays.equals(search.distances(), expected)) {
        throw new IllegalStateException("The search gave wrong distances.");
      }
      return nanos;
    };
  }

  /** A square grid with roads left out at random, apart from the first row's. */
  private static Graph roads() {
    Random random = new Random(1);
    LongStream.Builder ends = LongStream.builder();
    for (int vertex = 0; vertex < SIDE * SIDE; vertex++) {
      if ((vertex + 1) % SIDE != 0 && (vertex < SIDE || random.nextDouble() < ROADS_KEPT)) {
        ends.add(vertex).add(vertex + 1);
      }
      if (vertex + SIDE < SIDE * SIDE && random.nextDouble() < ROADS_KEPT) {
        ends.add(vertex).add(vertex + SIDE);
      }
    }
    return new Graph(ends.build().toArray());
  }
}
