package dev.warpjar.benchmarks.megakernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.kernels.Smoothing;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Outcome;
import org.junit.jupiter.api.Test;

class SmoothingTest {
  @Test
  void smoothsUntilTheCountIsZero() {
    try (Device gpu = Device.open(new FakeBackend())) {
      var a = gpu.upload(new float[] {81, 0, 0});
      var b = gpu.allocateFloats(3);
      var left = gpu.upload(new int[] {2});
      Outcome outcome =
          Smoothing.load(gpu).smooth(Iteration.over(3, 100), new Smoothing.Line(3, a, b, left));
      assertEquals(2, outcome.rounds());
      assertTrue(outcome.conditionMet()); // False if the limit of 100 rounds had stopped it.
      assertArrayEquals(new float[] {35, 27, 19}, a.toArray());
    }
  }
}
