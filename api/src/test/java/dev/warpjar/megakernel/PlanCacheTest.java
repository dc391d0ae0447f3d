package dev.warpjar.megakernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.megakernel.PlanCache.Statistics;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.ptx.ComputeCapability;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
  private final Planner planner = Cards.planner(Cards.twoPhases(true), Map.of());
  private PlanCache cache = new PlanCache(100);

  private boolean hits(Planner who, Iteration iteration) {
    long before = cache.statistics().hits();
    who.plan(iteration.withCache(cache), Long.MAX_VALUE);
    return cache.statistics().hits() > before;
  }

  private boolean hits(long items) {
    return hits(planner, Iteration.over(items, 10));
  }

  @Test
  void aPlanIsKeptUntilARunTeachesSomething() {
    Supplier<Plan> plan =
        () -> planner.plan(Iteration.over(1000, 50).withCache(cache), Long.MAX_VALUE);
    Plan first = plan.get();
    assertThat(plan.get()).isSameAs(first);

    first.experience.learn(first.choice, 50, 1000);
    Plan wiser = plan.get();
    assertThat(wiser).isNotSameAs(first);
    cache.clear();
    assertThat(plan.get()).isNotSameAs(wiser);
  }

  @Test
  void evictsTheLeastRecentlyUsed() {
    cache = new PlanCache(2);
    assertThat(List.of(hits(1), hits(10), hits(1), hits(100), hits(1), hits(10)))
        .containsExactly(false, false, true, false, true, false);
    assertThat(cache.statistics()).isEqualTo(new Statistics(2, 4, 2, 2));
    cache.clear();
    assertThat(hits(10)).isFalse();
  }

  @Test
  void aChangeInAnyFieldOfTheDeviceKeyMisses() {
    Iteration iteration = Iteration.over(1000, 10);
    assertThat(hits(planner, iteration)).isFalse();
    for (Map<String, Object> change :
        List.<Map<String, Object>>of(
            Map.of("capability", new ComputeCapability(8, 0)),
            Map.of("capability", new ComputeCapability(9, 1)),
            Map.of("warpSize", 64),
            Map.of("features", Set.of(DeviceFeature.TENSOR_CORES)),
            Map.of("features", Set.of(DeviceFeature.COOPERATIVE_LAUNCH)),
            Map.of("maxThreadsPerBlock", 512))) {
      assertThat(hits(Cards.planner(Cards.twoPhases(true), change), iteration))
          .as("%s", change)
          .isFalse();
    }
    Planner smaller = Cards.planner(Cards.twoPhases(true), Map.of("multiprocessorCount", 2));
    assertThat(hits(smaller, iteration)).isTrue();
  }

  @Test
  void theModuleThePhasesAndEachBucketCount() {
    Iteration iteration = Iteration.over(1100, 10);
    assertThat(hits(planner, iteration)).isFalse();
    assertThat(hits(1400)).isTrue();
    assertThat(hits(1500)).isFalse();
    assertThat(hits(planner, iteration.withDensity(0.3))).isFalse();
    assertThat(hits(planner, iteration.withDensity(0.4))).isTrue();
    assertThat(
            hits(
                new Planner(planner.graph, planner.capacity, "other", _ -> Optional.empty()),
                iteration))
        .isFalse();
    assertThat(hits(Cards.planner(Cards.twoPhases(false), Map.of()), iteration)).isFalse();
    assertThat(PlanKey.pressureBucket(1000, 1000)).isZero();
    assertThat(PlanKey.pressureBucket(1000, 999)).isEqualTo(1);
    assertThat(PlanKey.pressureBucket(1000, 500)).isEqualTo(4);
    assertThat(PlanKey.pressureBucket(1L << 60, (1L << 60) - 1)).isEqualTo(1);
  }

  @Test
  void threadsLoseNoCountAndKeepTheBound() throws InterruptedException {
    cache = new PlanCache(5);
    List<Thread> threads = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      Random random = new Random(seed);
      Runnable work = () -> random.ints(2000, 0, 8).forEach(power -> hits(1L << power));
      threads.add(Thread.ofPlatform().start(work));
    }
    for (Thread thread : threads) {
      thread.join();
    }
    Statistics counts = cache.statistics();
    assertThat(counts.hits() + counts.misses()).isEqualTo(8000);
    assertThat(counts.size()).isEqualTo(5);
    assertThat(counts.evictions()).isBetween(3L, counts.misses() - 5);
  }

  @Test
  void aRestartPlansWithWhatWasStored() {
    Iteration iteration = Iteration.over(1000, 50);
    Plan first = planner.plan(iteration.withCache(cache), Long.MAX_VALUE);
    long stores =
        IntStream.range(0, 20).filter(_ -> first.experience.learn(first.choice, 50, 1e6)).count();
    Function<String, String> afterRestart =
        summary ->
            new Planner(planner.graph, planner.capacity, "hash", _ -> Optional.of(summary))
                .plan(iteration.withCache(new PlanCache(1)), Long.MAX_VALUE)
                .experience
                .summary();

    assertThat(stores).isEqualTo(1);
    assertThat(afterRestart.apply(first.experience.summary()))
        .isEqualTo(first.experience.summary());
    assertThat(afterRestart.apply("1 NaN x"))
        .isEqualTo(new Experience("").summary())
        .isNotEqualTo(first.experience.summary());
  }
}
