package dev.warpjar.examples.bfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.junit.RequiresGpu;
import dev.warpjar.megakernel.Outcome;
import dev.warpjar.megakernel.Strategy;
import dev.warpjar.model.DeviceFeature;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class DeviceSearchTest {
  /** A path into a random core with hubs, loops and repeats, a path out, and an island. */
  private static Graph dumbbell(int core) {
    Random random = new Random(core);
    LongStream.Builder ends = LongStream.builder();
    for (int i = 0; i < 5; i++) {
      ends.add(i).add(i + 1).add(4 + core + i).add(5 + core + i);
    }
    for (int i = 0; i < 6 * core; i++) {
      ends.add(5 + i % core).add(5 + (long) (core * Math.pow(random.nextDouble(), 3)));
    }
    return new Graph(ends.add(1L << 40).add(1L << 41).build().toArray());
  }

  private static void searchInEveryWay(Device gpu, Graph graph) {
    int[] expected = graph.distancesOnHost(0);
    try (DeviceSearch search = new DeviceSearch(gpu, graph)) {
      for (Strategy strategy : Strategy.values()) {
        if (strategy != Strategy.GRAPH || gpu.caps().supports(DeviceFeature.GRAPH_LOOPS)) {
          List<Outcome> legs = search.run(0, any -> any.withStrategy(strategy));
          int rounds = legs.stream().mapToInt(Outcome::rounds).sum();
          assertThat(search.distances()).as("%s", strategy).isEqualTo(expected).contains(-1);
          assertThat(rounds).isEqualTo(Arrays.stream(expected).max().orElseThrow() + 2);
          assertThat(search.denseRounds()).isBetween(1, rounds - 8);
        }
      }
    }
  }

  @KernelTest
  void switchesFrontiersAndAgreesWithTheHost(Device gpu) {
    searchInEveryWay(gpu, dumbbell(1100));
  }

  @KernelTest
  void aDeepGraphGoesOnInLegs(Device gpu) {
    Graph path = new Graph(LongStream.range(1, 401).map(i -> i / 2).toArray());
    try (DeviceSearch search = new DeviceSearch(gpu, path)) {
      List<Outcome> legs = search.run(0, any -> any);
      assertThat(legs).map(Outcome::rounds).containsExactly(32, 128, 42);
      assertThat(search.distances()).isEqualTo(IntStream.rangeClosed(0, 200).toArray());
    }
  }

  @KernelTest
  @RequiresGpu
  void doesSoOnAMillionVertices(Device gpu) {
    searchInEveryWay(gpu, dumbbell(1_000_000));
  }
}
