package dev.warpjar.integration.megakernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Outcome;
import java.util.Arrays;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Runs each megakernel of {@code iterations.cu}, and compares it with plain Java. */
record Loops(Device gpu, int n, UnaryOperator<Iteration> wishes) {
  private Iteration iteration(int limit) {
    return wishes.apply(Iteration.over(n, limit));
  }

  Outcome mix(int rounds) {
    int[] start = new Random(n).ints(n).toArray();
    int[] expected = start;
    for (int round = 0; round < rounds; round++) {
      expected = mixed(expected, round);
    }
    try (var values = gpu.upload(start);
        var low = gpu.allocateInts(n);
        var high = gpu.allocateInts(n)) {
      Outcome outcome =
          Iterations.load(gpu).mix(iteration(rounds), new Iterations.Mixing(values, low, high));
      assertThat(values.toArray()).as(outcome.explain()).isEqualTo(expected);
      return ended(outcome, rounds, false);
    }
  }

  private int[] mixed(int[] values, int round) {
    int[] next = new int[n];
    for (int i = 0; i < n; i++) {
      long neighbour = Integer.toUnsignedLong(values[Math.max(0, n - 2 - i)]);
      next[i] = (values[n - 1 - i] * 3 + round) ^ (int) ((neighbour * neighbour) >>> 16);
    }
    return next;
  }

  /** One low value, so that in each round a single block votes. */
  Outcome level(int limit, int slope) {
    int[] start = IntStream.range(0, n).map(i -> i == n * 2 / 3 ? 0 : 1000).toArray();
    int[] expected = start;
    int rounds = 0;
    boolean settled = false;
    for (; !settled && rounds < limit; rounds++) {
      int[] from = expected;
      expected =
          IntStream.range(0, n)
              .map(i -> Math.min(from[i], from[Math.max(i - 1, 0)] + slope))
              .toArray();
      settled = Arrays.equals(from, expected);
    }
    try (var even = gpu.upload(start);
        var odd = gpu.allocateInts(n)) {
      Outcome outcome =
          Iterations.load(gpu).level(iteration(limit), new Iterations.Ramp(n, slope, even, odd));
      assertThat((rounds % 2 == 0 ? even : odd).toArray()).isEqualTo(expected);
      return ended(outcome, rounds, settled);
    }
  }

  Outcome decay(int limit) {
    int[] start = new Random(n).ints(n, 0, 500).toArray();
    int[] expected = start;
    int rounds = 0;
    boolean small = false;
    for (; !small && rounds < limit; rounds++) {
      expected = Arrays.stream(expected).map(value -> value / 2).toArray();
      small = Arrays.stream(expected).sum() <= 10 * n;
    }
    try (var values = gpu.upload(start);
        var total = gpu.allocateInts(1)) {
      Outcome outcome =
          Iterations.load(gpu).decay(iteration(limit), new Iterations.Decay(values, total, 10 * n));
      assertThat(values.toArray()).isEqualTo(expected);
      assertThat(total.toArray()).containsExactly(Arrays.stream(expected).sum());
      return ended(outcome, rounds, small);
    }
  }

  private static Outcome ended(Outcome outcome, int rounds, boolean conditionMet) {
    assertThat(outcome.rounds()).as(outcome.explain()).isEqualTo(rounds);
    assertThat(outcome.conditionMet()).as(outcome.explain()).isEqualTo(conditionMet);
    return outcome;
  }
}
