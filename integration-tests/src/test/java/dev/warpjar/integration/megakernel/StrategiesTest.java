package dev.warpjar.integration.megakernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.junit.RequiresGpu;
import dev.warpjar.megakernel.Outcome;
import dev.warpjar.megakernel.PlanCache;
import dev.warpjar.megakernel.Strategy;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every strategy gives plain Java's results, on every backend at hand. */
class StrategiesTest {
  private static List<Strategy> withCondition(Device gpu) {
    return Stream.of(Strategy.values())
        .filter(s -> s != Strategy.GRAPH || gpu.caps().supports(DeviceFeature.GRAPH_LOOPS))
        .toList();
  }

  private static Loops loops(Device gpu, int n, Strategy strategy, int blocks) {
    return new Loops(gpu, n, iteration -> iteration.withStrategy(strategy).withBlocks(blocks));
  }

  @KernelTest
  void runsACount(Device gpu) {
    for (Strategy strategy : Strategy.values()) {
      // A graph holds two of 37 rounds, which leaves one over.
      for (int rounds : new int[] {0, 1, 37}) {
        assertThat(loops(gpu, 150, strategy, 2).mix(rounds).plan().strategy()).isEqualTo(strategy);
      }
      loops(gpu, 150, strategy, 1).mix(3);
      loops(gpu, 0, strategy, 1).mix(3);
    }
  }

  @KernelTest
  void stopsWhenNoThreadVotes(Device gpu) {
    for (Strategy strategy : withCondition(gpu)) {
      for (int blocks : new int[] {1, 5}) {
        assertThat(loops(gpu, 300, strategy, blocks).level(100, 150).rounds()).isEqualTo(7);
      }
    }
  }

  @KernelTest
  void stopsWhenTheFunctionSaysSo(Device gpu) {
    for (Strategy strategy : withCondition(gpu)) {
      for (int blocks : new int[] {1, 3}) {
        assertThat(loops(gpu, 1200, strategy, blocks).decay(100).rounds()).isEqualTo(5);
      }
    }
  }

  @KernelTest
  void theRoundLimitHoldsAndAConditionMetInTheLastRoundCounts(Device gpu) {
    for (Strategy strategy : withCondition(gpu)) {
      assertThat(loops(gpu, 300, strategy, 3).level(6, 150).conditionMet()).isFalse();
      assertThat(loops(gpu, 300, strategy, 3).level(7, 150).conditionMet()).isTrue();
      assertThat(loops(gpu, 600, strategy, 2).decay(1).conditionMet()).isFalse();
      assertThat(loops(gpu, 600, strategy, 2).decay(5).conditionMet()).isTrue();
    }
  }

  @KernelTest
  void independentPhasesShareALayerAsFarAsTheBudgetAllows(Device gpu) {
    Outcome roomy = new Loops(gpu, 256, it -> it.withScratchBudget(3072)).mix(2);
    assertThat(roomy.plan().layers())
        .containsExactly(List.of("scale", "square"), List.of("mirror", "shift"), List.of("join"));
    assertThat(roomy.plan().scratchBytes()).isEqualTo(3072);

    for (Strategy strategy : Strategy.values()) {
      Outcome tight =
          new Loops(gpu, 256, it -> it.withScratchBudget(3071).withStrategy(strategy).withBlocks(4))
              .mix(2);
      assertThat(tight.plan().layers()).hasSize(5);
      assertThat(tight.plan().scratchBytes()).isEqualTo(2048);
      assertThat(tight.explain()).contains("would be 3 with more memory", "2048 bytes of 3071");
    }
    assertThatThrownBy(() -> new Loops(gpu, 256, it -> it.withScratchBudget(2047)).mix(2))
        .isInstanceOf(DeviceOutOfMemoryException.class)
        .hasMessageContainingAll("mix needs 2048 bytes", "squares 2048", "its budget is 2047");
  }

  @KernelTest
  void threadsShareADeviceAndACache(Device gpu) {
    PlanCache cache = new PlanCache(8);
    List<Strategy> strategies = withCondition(gpu);
    IntStream.range(0, 6)
        .parallel()
        .forEach(
            i -> {
              Strategy strategy = strategies.get(i % strategies.size());
              try (DeviceStream stream = gpu.newStream()) {
                new Loops(gpu, 200, it -> it.on(stream).withCache(cache).withStrategy(strategy))
                    .level(100, 200);
              }
            });
    assertThat(cache.statistics().size()).isEqualTo(1);
    assertThat(cache.statistics().hits() + cache.statistics().misses()).isEqualTo(6);
  }

  /** The long run carries a barrier counter's arrivals into its votes' half many times. */
  @KernelTest
  @RequiresGpu
  void holdsOnAFullCard(Device gpu) {
    for (Strategy strategy : withCondition(gpu)) {
      Loops large = new Loops(gpu, 1_000_003, it -> it.withStrategy(strategy));
      large.mix(40);
      large.level(100, 20);
      large.decay(100);
    }
    new Loops(gpu, 20_000, it -> it.withStrategy(Strategy.FUSED)).level(2000, 1);
    loops(gpu, 500, Strategy.FUSED, gpu.caps().multiprocessorCount()).mix(50_000);
  }
}
