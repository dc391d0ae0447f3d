package dev.warpjar.megakernel;

import static dev.warpjar.megakernel.PhaseGraph.has;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.megakernel.Layering.Placement;
import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private final MegakernelBindingV1 binding = new MegakernelBindingV1("m", 512);
  private final PlanCache cache = new PlanCache(10);

  private Plan plan(long items, long budget) {
    Iteration iteration = Iteration.over(items, 1).withScratchBudget(budget).withCache(cache);
    return Cards.planner(binding.graph(), Map.of()).plan(iteration, Long.MAX_VALUE);
  }

  /** Adds a phase that fills a new buffer, and one that drains it. */
  private void chain(String name, long bytesPerItem) {
    binding.scratch(name, bytesPerItem, 0, 0);
    binding.phase("fill" + name, "", List.of(), List.of(name));
    binding.phase("drain" + name, "", List.of("fill" + name), List.of(name));
  }

  @Test
  void aTighterBudgetCostsLayersOneByOne() {
    List.of("A", "B", "C", "D").forEach(name -> chain(name, 1));
    assertThat(List.of(4096, 2048, 1024))
        .map(budget -> plan(1024, budget).layers().size())
        .containsExactly(2, 4, 8);
  }

  @Test
  void aCachedLayeringThatNoLongerFitsIsRedone() {
    List.of("A", "B", "C").forEach(name -> chain(name, 256));
    assertThat(plan(1100, 2 * 1100 * 256).layers()).hasSize(4);
    assertThat(plan(1100, 2 * 1100 * 256 - 1).layers()).hasSize(6);
    assertThat(cache.statistics().hits()).isEqualTo(1);
  }

  @Test
  void whatTheConditionUsesIsMadeLast() {
    chain("Kept", 1);
    chain("Passing", 1);
    binding.condition(true, List.of("Kept"));
    assertThat(plan(256, 256).layers().getFirst()).containsExactly("fillPassing");
  }

  @Test
  void sizesBeyondAnyDeviceDoNotOverflow() {
    chain("A", 1 << 20);
    assertThatThrownBy(() -> plan(Long.MAX_VALUE, 1L << 40))
        .isInstanceOf(DeviceOutOfMemoryException.class);
  }

  @Test
  void theBindingRefusesACycle() {
    binding.phase("a", "", List.of("b"), List.of());
    binding.phase("b", "", List.of("a"), List.of());
    assertThatThrownBy(() -> plan(1, 0)).hasMessageContaining("wait for each other in a cycle");
  }

  @Test
  void randomGraphsKeepTheirOrderAndLiveBuffersApart() {
    Random random = new Random(8);
    for (int trial = 0; trial < 150; trial++) {
      PhaseGraph graph = randomGraph(random, trial == 0 ? 32 : random.nextInt(1, 12));
      long[] bytes = graph.bufferBytes(100, 1);
      long least = Layering.within(graph, bytes, 0).place(bytes).totalBytes();
      long budget = least + random.nextInt(3000);
      Layering fitted = Layering.within(graph, bytes, budget);
      assertThat(fitted.place(bytes).totalBytes()).isLessThanOrEqualTo(budget);
      check(graph, fitted, bytes);
      check(graph, Layering.widest(graph), bytes);
      assertThat(Layering.within(graph, bytes, Long.MAX_VALUE).count())
          .isEqualTo(Layering.widest(graph).count());
    }
  }

  private static PhaseGraph randomGraph(Random random, int count) {
    List<Integer> hidden = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(hidden, random);
    int buffers = Math.min(count, 12);
    List<PhaseGraph.Phase> phases = new ArrayList<>();
    for (int phase = 0; phase < count; phase++) {
      int after = 0;
      for (int earlier : hidden.subList(0, hidden.indexOf(phase))) {
        after |= random.nextInt(count) == 0 ? 1 << earlier : 0;
      }
      int uses = 1 << phase % buffers | (random.nextBoolean() ? 1 << random.nextInt(buffers) : 0);
      phases.add(new PhaseGraph.Phase("p" + phase, after, uses));
    }
    return new PhaseGraph(
        "m",
        phases,
        random.ints(buffers, 1, 30).mapToObj(b -> new PhaseGraph.Buffer("b", b, 0, 0)).toList(),
        PhaseGraph.Stop.COUNT,
        0);
  }

  private static void check(PhaseGraph graph, Layering layering, long[] bytes) {
    int count = graph.phases.size();
    for (int phase = 0; phase < count; phase++) {
      for (int other = 0; other < count; other++) {
        if (has(graph.phases.get(phase).after(), other)) {
          assertThat(layering.layerOf(other)).isLessThan(layering.layerOf(phase));
        }
      }
    }
    Placement placement = layering.place(bytes);
    long[] at = placement.offsets();
    for (int a = 0; a < bytes.length; a++) {
      assertThat(at[a] + bytes[a]).isLessThanOrEqualTo(placement.totalBytes());
      IntSummaryStatistics first = life(graph, layering, a);
      for (int b = 0; b < a; b++) {
        IntSummaryStatistics second = life(graph, layering, b);
        boolean apartInTime = first.getMax() < second.getMin() || second.getMax() < first.getMin();
        assertThat(apartInTime || at[a] + bytes[a] <= at[b] || at[b] + bytes[b] <= at[a]).isTrue();
      }
    }
  }

  private static IntSummaryStatistics life(PhaseGraph graph, Layering layering, int buffer) {
    return IntStream.range(0, graph.phases.size())
        .filter(phase -> has(graph.phases.get(phase).uses(), buffer))
        .map(layering::layerOf)
        .summaryStatistics();
  }
}
