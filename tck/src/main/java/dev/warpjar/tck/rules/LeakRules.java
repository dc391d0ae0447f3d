package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.fail;

import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawPool;

/** The rest of section 11: what is given back is given back. */
public final class LeakRules {
  private static final long MIB = 1 << 20;

  private LeakRules() {}

  @Rule(
      id = "11.9",
      title = "An unloaded module keeps no memory",
      calls = "unloadModule",
      firstDeviceOnly = true)
  public static void modules(DriverBench bench) {
    byte[] image =
        Kernels.image(
            Kernels.declaring(".visible .global .align 4 .b8 table[" + 16 * MIB + "];", 1));
    assertKeepsNothing(
        bench,
        16,
        () -> {
          long module = bench.driver.loadModule(bench.context, image);
          var _ = bench.driver.variable(bench.context, module, "table"); // Loading may be lazy.
          bench.driver.unloadModule(bench.context, module);
        });
  }

  @Rule(
      id = "11.10",
      title = "A destroyed stream keeps no memory",
      calls = "destroyStream",
      firstDeviceOnly = true)
  public static void streams(DriverBench bench) {
    long value = bench.ints(0);
    // NVIDIA's driver takes half a megabyte for a stream.
    assertKeepsNothing(
        bench,
        500,
        () -> {
          long stream = bench.driver.createStream(bench.context);
          bench.driver.fill(bench.context, stream, value, 1, Integer.BYTES, 1);
          bench.await(stream);
          bench.driver.destroyStream(bench.context, stream);
        });
  }

  @Rule(id = "11.11", title = "A destroyed pool keeps no memory", calls = "destroyPool")
  public static void pools(DriverBench bench) {
    assertKeepsNothing(
        bench,
        8,
        () -> {
          RawPool pool = RawPool.create(bench);
          pool.freeAndSettle(pool.allocate(bench.stream, 32 * MIB, 0));
          pool.destroy();
        });
  }

  /**
   * Takes rounds that would leak about 256 MiB together. Another process may take memory meanwhile,
   * so only a loss in each of several attempts counts.
   */
  private static void assertKeepsNothing(DriverBench bench, int rounds, Runnable round) {
    long lost = 0;
    for (int attempt = 0; attempt < 4; attempt++) {
      long before = bench.freeBytes();
      for (int i = 0; i < rounds; i++) {
        round.run();
      }
      lost = before - bench.freeBytes();
      if (lost < 128 * MIB) {
        return;
      }
    }
    fail(
        "expected free memory to stay, but each %d rounds took more: %d MiB the last time"
            .formatted(rounds, lost / MIB));
  }
}
