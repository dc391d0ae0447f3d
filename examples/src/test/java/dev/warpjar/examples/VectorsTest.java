package dev.warpjar.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Vectors;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.junit.RequiresGpu;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsTest {
  @KernelTest
  void scalesAndAdds(Device gpu) {
    try (var x = gpu.upload(new float[] {1, 2, 3});
        var y = gpu.upload(new float[] {10, 20, 30})) {
      Vectors.load(gpu).saxpy(Launch.over(3), 3, 2f, x, y);
      assertArrayEquals(new float[] {12, 24, 36}, y.toArray());
    }
  }

  @KernelTest(
      profiles = {"T4", "H100"},
      seeds = {1, 2},
      strict = true)
  @ValueSource(ints = {1, 255, 257})
  void staysWithinItsSlices(Device gpu, int n) {
    try (var x = gpu.upload(new float[n + 1]);
        var y = gpu.upload(new float[n + 1])) {
      x.fill(1);
      Vectors.load(gpu).saxpy(Launch.over(n), n, 2f, x.slice(0, n), y.slice(0, n));
      assertArrayEquals(new float[] {2, 0}, y.slice(n - 1, 2).toArray());
    }
  }

  @KernelTest
  @RequiresGpu
  void reachesTheEndOfALargeArray(Device gpu) {
    int n = 100_000_001;
    try (var x = gpu.allocateFloats(n)) {
      x.fill(1);
      Vectors.load(gpu).saxpy(Launch.over(n), n, 2f, x, x);
      assertArrayEquals(new float[] {3, 3}, x.slice(n - 2, 2).toArray());
    }
  }
}
