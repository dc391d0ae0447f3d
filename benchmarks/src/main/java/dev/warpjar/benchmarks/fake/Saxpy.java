package dev.warpjar.benchmarks.fake;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Simulated;
import dev.warpjar.fake.FakeBackend;
import java.time.Duration;
import java.util.Arrays;

/** A kernel that does little but move memory, on the fake and as a plain loop. */
final class Saxpy {
  private static final int N = 4 << 20;
  private static final float A = 2;

  private final float[] x = new float[N];
  private final float[] y = new float[N];

  static void race(Bench bench) {
    Saxpy work = new Saxpy();
    Arrays.fill(work.x, 1);
    try (Device plain = Device.open(FakeBackend.builder().threads(1).checks(false).build());
        Device checked = Device.open(FakeBackend.builder().threads(1).build())) {
      Race race =
          new Race("saxpy, 4 Mi floats", Unit.MILLISECONDS, 1)
              .add("Java loop", Trial.of(work::loop, () -> {}))
              .add("1 thread", work.on(plain))
              .add("1 thread, checks", work.on(checked));
      var _ = bench.run(race, Duration.ofSeconds(6));
    }
  }

  private void loop() {
    for (int i = 0; i < N; i++) {
      y[i] = A * x[i] + y[i];
    }
  }

  private Trial on(Device device) {
    Simulated kernels = Simulated.load(device);
    var in = device.upload(x);
    var out = device.upload(x);
    kernels.saxpy(Launch.over(N), N, A, in, out);
    float[] expected = new float[N];
    Arrays.fill(expected, A + 1);
    if (!Arrays.equals(out.toArray(), expected)) {
      throw new IllegalStateException("The fake's saxpy is wrong");
    }
    return Trial.of(() -> kernels.saxpy(Launch.over(N), N, A, in, out), device::synchronize);
  }
}
