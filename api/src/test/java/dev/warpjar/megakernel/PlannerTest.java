package dev.warpjar.megakernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.model.DeviceFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final int ROUNDS = 1000;

  private final PlanCache cache = new PlanCache(10);
  private final Planner planner = Cards.planner(Cards.twoPhases(true), Map.of());

  private Plan plan(Planner who, long items) {
    return who.plan(Iteration.over(items, ROUNDS).withCache(cache), Long.MAX_VALUE);
  }

  /** Reports runs whose rounds take the given microseconds, and returns their plans. */
  private List<Plan> run(int times, long items, ToDoubleFunction<Plan> roundMicros) {
    List<Plan> plans = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      Plan plan = plan(planner, items);
      plan.experience.learn(plan.choice, ROUNDS, ROUNDS * roundMicros.applyAsDouble(plan));
      plans.add(plan);
    }
    return plans;
  }

  @Test
  void theFusedGridGrowsWithTheWork() {
    assertThat(List.of(100, 1 << 14, 1 << 17, 1 << 24))
        .map(items -> plan(planner, items).toString().replaceAll(".*: ", ""))
        .containsExactly(
            "FUSED, grid 1, block 512",
            "FUSED, grid 32, block 512",
            "FUSED, grid 132, block 512",
            "FUSED, grid 528, block 512");
    Iteration sparse = Iteration.over(1 << 24, ROUNDS).withDensity(1.0 / 1024).withCache(cache);
    assertThat(planner.plan(sparse, Long.MAX_VALUE).blocks()).isEqualTo(32);
  }

  @Test
  void aFusedKernelOfLowOccupancyLosesToAGraph() {
    Planner heavy =
        new Planner(
            planner.graph,
            new Capacity(Cards.h100(Map.of()), 512, 4, 1),
            "h",
            _ -> Optional.empty());
    assertThat(plan(heavy, 1 << 24).strategy()).isEqualTo(Strategy.GRAPH);
    assertThat(plan(heavy, 1 << 14).strategy()).isEqualTo(Strategy.FUSED);
  }

  @Test
  void aConditionNeedsWhileNodesAndACountDoesNot() {
    Map<String, Object> plainGraphs = Map.of("features", Set.of(DeviceFeature.GRAPHS));
    Plan checked = plan(Cards.planner(Cards.twoPhases(true), plainGraphs), 1 << 14);
    assertThat(checked.strategy()).isEqualTo(Strategy.HOST_LOOP);
    assertThat(checked.explain()).contains("nothing else can run here", "no while nodes");

    Planner counted = Cards.planner(Cards.twoPhases(false), plainGraphs);
    assertThat(plan(counted, 1 << 14).strategy()).isEqualTo(Strategy.GRAPH);
    Iteration tooShortToRecord = Iteration.over(1 << 14, 2).withCache(cache);
    assertThat(counted.plan(tooShortToRecord, Long.MAX_VALUE).strategy())
        .isEqualTo(Strategy.HOST_LOOP);
  }

  @Test
  void runsOverturnTheModel() {
    List<Plan> plans = run(12, 1 << 24, plan -> plan.strategy() == Strategy.GRAPH ? 120 : 135);
    assertThat(plans.getFirst().strategy()).isEqualTo(Strategy.FUSED);
    assertThat(plans).anyMatch(plan -> plan.explain().contains("so this run tries it"));
    assertThat(plans.getLast().strategy()).isEqualTo(Strategy.GRAPH);
    assertThat(plans.getLast().explain()).contains("earlier runs show it to be quickest");

    Planner twin = Cards.planner(Cards.twoPhases(true), Map.of());
    assertThat(plan(twin, 1 << 24).explain()).doesNotContain("measured");
  }

  @Test
  void oneSlowRunCondemnsNothingAndWhatCannotWinIsNotTried() {
    run(1, 1 << 14, _ -> 30);
    assertThat(run(20, 1 << 14, plan -> plan.choice.cost().round()).subList(3, 20))
        .allMatch(plan -> plan.strategy() == Strategy.FUSED && plan.blocks() == 32);
  }

  @Test
  void aLoserIsTriedAgainMuchLater() {
    run(20, 1 << 24, plan -> plan.strategy() == Strategy.FUSED ? 500 : 120);
    List<Plan> later = run(300, 1 << 24, plan -> plan.strategy() == Strategy.FUSED ? 100 : 120);
    assertThat(later.getLast().strategy()).isEqualTo(Strategy.FUSED);
  }

  @Test
  void aFixedGridThatCannotBeResidentIsNotFused() {
    Iteration wide = Iteration.over(1 << 20, ROUNDS).withBlocks(529).withCache(cache);
    assertThat(planner.plan(wide, Long.MAX_VALUE).blocks()).isEqualTo(529);
    assertThatThrownBy(() -> planner.plan(wide.withStrategy(Strategy.FUSED), Long.MAX_VALUE))
        .hasMessageContaining("only 528 blocks of the fused kernel are resident");
  }

  @Test
  void refusesNonsense() {
    Iteration sound = Iteration.over(1, 1);
    List<Runnable> mistakes =
        List.of(
            () -> Iteration.over(-1, 1),
            () -> Iteration.over(1, -1),
            () -> sound.withDensity(Double.NaN),
            () -> sound.withDensity(0),
            () -> sound.withBlocks(0),
            () -> sound.withScratchBudget(-1),
            () -> new PlanCache(0));
    mistakes.forEach(m -> assertThatThrownBy(m::run).isInstanceOf(IllegalArgumentException.class));
  }
}
