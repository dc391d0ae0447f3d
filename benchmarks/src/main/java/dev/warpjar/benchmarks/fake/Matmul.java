package dev.warpjar.benchmarks.fake;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Simulated;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.Dim3;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;

/** A tiled matmul on the fake, beside the naive triple loop. */
final class Matmul {
  private static final int N = 256;
  private static final int TILE = 16;

  private final float[] a = smallIntegers(1);
  private final float[] b = smallIntegers(2);
  private final float[] product = new float[N * N];

  static void race(Bench bench) {
    Matmul work = new Matmul();
    work.multiplyNaively();
    try (Device one = open(1, false);
        Device two = open(2, false);
        Device checked = open(1, true);
        Device checkedTwo = open(2, true)) {
      Race race =
          new Race("matmul, 256 x 256", Unit.MILLISECONDS, 1)
              .add("naive Java loop", Trial.of(work::multiplyNaively, () -> {}))
              .add("1 thread", work.on(one))
              .add("2 threads", work.on(two))
              .add("1 thread, checks", work.on(checked))
              .add("2 threads, checks", work.on(checkedTwo));
      Standings standings = bench.run(race, Duration.ofSeconds(6));
      bench
          .out()
          .printf(
              "Without checks, 2 threads are %.2f times as fast as 1.%n%n",
              standings.timeRatio("1 thread", "2 threads"));
    }
  }

  private static Device open(int threads, boolean checks) {
    return Device.open(FakeBackend.builder().threads(threads).checks(checks).build());
  }

  /** Returns values whose sums are exact, so that a fused product gives the same bits. */
  private static float[] smallIntegers(long seed) {
    Random random = new Random(seed);
    float[] values = new float[N * N];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(16);
    }
    return values;
  }

  private void multiplyNaively() {
    for (int row = 0; row < N; row++) {
      for (int column = 0; column < N; column++) {
        float sum = 0;
        for (int k = 0; k < N; k++) {
          sum += a[row * N + k] * b[k * N + column];
        }
        product[row * N + column] = sum;
      }
    }
  }

  private Trial on(Device device) {
    Simulated kernels = Simulated.load(device);
    var left = device.upload(a);
    var right = device.upload(b);
    var result = device.allocateFloats(product.length);
    Launch tiles = Launch.of(Dim3.of(N / TILE, N / TILE), Dim3.of(TILE, TILE));
    kernels.matmul(tiles, N, left, right, result);
    if (!Arrays.equals(result.toArray(), product)) {
      throw new IllegalStateException("The fake's product differs from the loop's");
    }
    return Trial.of(() -> kernels.matmul(tiles, N, left, right, result), device::synchronize);
  }
}
