package dev.warpjar.benchmarks.fake;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.benchmarks.kernels.Simulated;
import dev.warpjar.fake.FakeBackend;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** The live heap of a launch in flight, with the checks on. Each poll runs it a little further. */
final class HeapUse {
  private static final int BLOCK = 256;

  private HeapUse() {}

  static void measure(PrintWriter out) {
    for (int threads : new int[] {1_000_000, 10_000_000}) {
      try (Device device = Device.open(FakeBackend.builder().threads(1).build())) {
        Simulated kernels = Simulated.load(device);
        var bins = device.upload(new int[BLOCK]);
        long before = liveBytes();
        long most = before;
        int samples = 0;
        kernels.count(Launch.of(Math.ceilDiv(threads, BLOCK), BLOCK), threads, bins);
        for (; !device.defaultStream().isIdle(); samples++) {
          most = Math.max(most, liveBytes());
        }
        if (Arrays.stream(bins.toArray()).sum() != threads) {
          throw new IllegalStateException("The bins do not add up to " + threads);
        }
        out.printf(
            "memory: %,d threads add at most %d KiB of live heap, in %d samples%n",
            threads, (most - before) >> 10, samples);
      }
    }
  }

  private static long liveBytes() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
