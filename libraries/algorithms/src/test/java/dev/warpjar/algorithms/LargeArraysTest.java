package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Device;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.junit.RequiresGpu;
import java.util.Random;
import java.util.stream.IntStream;

/** What only a GPU has the time for. */
@RequiresGpu
class LargeArraysTest {
  private static final long N = (1L << 32) + 12_345;

  @KernelTest(backends = "ffm")
  void lengthsReachBeyondTwoToThe32(Device gpu) {
    assumeTrue(gpu.freeMemoryBytes() > 64L << 30, "needs 64 GiB");
    try (Algorithms algorithms = Algorithms.open(gpu);
        var memory = gpu.newScope()) {
      var values = memory.allocateInts(N);
      var other = memory.allocateInts(N);
      var result = memory.allocateLongs(1);
      values.fill(1);
      values.slice(N - 2, 1).fill(5);

      algorithms.sum(values, result);
      assertThat(result.toArray()).containsExactly(N + 4);
      algorithms.argMax(values, result);
      assertThat(result.toArray()).containsExactly(N - 2);
      algorithms.topK(values.slice(20_000, N - 20_000), N - 20_000, 1, other.slice(0, 1), result);
      assertThat(result.toArray()).containsExactly(N - 20_002);
      algorithms.histogram(values, 1, 2, result);
      assertThat(result.toArray()).containsExactly(N - 1);
      algorithms.byRows(N).sum(values, result);
      assertThat(result.toArray()).containsExactly(N + 4);
      algorithms.inclusiveSum(values, values);
      assertThat(values.slice(N - 3, 3).toArray()).containsExactly(12_343, 12_348, 12_349);
      assertThat(algorithms.unique(values, other)).isEqualTo(N);
      assertThat(other.slice(N - 1, 1).toArray()).containsExactly(12_349);

      // Sorted keys are their own running maximum, and have the same sum.
      algorithms.fillUniform(values, new Philox(1));
      algorithms.sum(values, result);
      long sum = result.toArray()[0];
      algorithms.sort(values);
      algorithms.sum(values, result);
      assertThat(result.toArray()).containsExactly(sum);
      algorithms.inclusiveMax(values, other);
      algorithms.sum(other, result);
      assertThat(result.toArray()).containsExactly(sum);
    }
  }

  @KernelTest(backends = "ffm")
  void floatsGiveTheSameBitsOnEveryRun(Device gpu) {
    float[] values = new float[20_000_000];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat() - 0.4f;
    }
    try (Algorithms algorithms = Algorithms.open(gpu)) {
      assertThat(
              IntStream.range(0, 6)
                  .map(run -> AggregatesTest.digestOfSums(gpu, algorithms, values, run))
                  .distinct())
          .hasSize(1);
    }
  }
}
