package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.warpjar.DeviceArray;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Strategy;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.kernels.Counting;
import java.util.Map;
import java.util.Optional;

/** Section 18: loops of phases, which Warpjar runs in whichever way the backend allows. */
public final class MegakernelRules {
  private static final int ITEMS = 64;
  private static final Iteration TWO_BLOCKS = Iteration.over(ITEMS, 100).withBlocks(2);

  private MegakernelRules() {}

  @Rule(id = "18.1", title = "Each strategy gives the same result, or is unsupported")
  public static void strategies(ApiBench bench) {
    DeviceCaps caps = bench.device().caps();
    Map.of(
            Strategy.HOST_LOOP, true,
            Strategy.FUSED, caps.supports(DeviceFeature.COOPERATIVE_LAUNCH),
            Strategy.GRAPH, caps.supports(DeviceFeature.GRAPH_LOOPS))
        .forEach(
            (strategy, supported) -> {
              Iteration forced = TWO_BLOCKS.withStrategy(strategy);
              if (supported) {
                assertCounts(bench, forced);
              } else {
                assertThrows(
                    UnsupportedOperationException.class, () -> assertCounts(bench, forced));
              }
            });
  }

  @Rule(id = "18.2", title = "A megakernel runs on a driver with no optional feature")
  public static void withoutFeatures(ApiBench bench) {
    bench.spy.replace("feature", _ -> Optional.empty());
    assertCounts(bench, TWO_BLOCKS);
  }

  private static void assertCounts(ApiBench bench, Iteration iteration) {
    DeviceArray.OfInt sum = bench.ints(0);
    var counters = new Counting.Counters(ITEMS, bench.ints(new int[ITEMS]), sum);
    assertEquals(3, Counting.load(bench.device()).countToThree(iteration, counters).rounds());
    assertArrayEquals(new int[] {(1 + 2 + 3) * ITEMS}, sum.toArray());
  }
}
