package dev.warpjar.tck.rules;

import static dev.warpjar.tck.rules.Checks.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.spi.ReuseChecks;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.kernels.Faults;

/** The rest of section 7: the arrays in a block that the api uses again and again. */
public final class ReuseRules {
  private static final long GIB = 1L << 30;

  private ReuseRules() {}

  @Rule(
      id = "7.18",
      title = "A block holds one array after another, in stream order",
      calls = "beginUse endUse")
  public static void succession(DriverBench bench) {
    ReuseChecks checks = bench.feature(ReuseChecks.class);
    long block = bench.allocate(1024);
    long results = bench.ints(0, 0);
    long stream = bench.stream;
    Gate gate = bench.hold(stream);
    for (int use = 0; use < 2; use++) {
      long array = checks.beginUse(bench.context, stream, block, 1000);
      assertEquals(0, array % 256, "an address modulo 256");
      bench.driver.fill(bench.context, stream, array, use + 1, Integer.BYTES, 250);
      bench.driver.copyOnDevice(bench.context, stream, results + 4L * use, array + 996, 4);
      checks.endUse(bench.context, stream, array);
    }
    gate.letOthersRun();
    gate.open();
    assertArrayEquals(new int[] {1, 2}, bench.readInts(results, 2), "what each array held");

    long bytes = bench.freeBytes() > 5 * GIB ? 4 * GIB + 4 : 4;
    long array = checks.beginUse(bench.context, ReuseChecks.AT_ONCE, bench.allocate(bytes), bytes);
    bench.driver.fill(bench.context, stream, array + bytes - 4, 42, Integer.BYTES, 1);
    assertEquals(42, bench.readInt(array + bytes - 4), "the last int of " + bytes + " bytes");
    checks.endUse(bench.context, ReuseChecks.AT_ONCE, array);
  }

  @Rule(
      id = "7.19",
      title = "An array that has ended is no longer there",
      calls = "endUse",
      isolated = true)
  public static void ended(DriverBench bench) {
    ReuseChecks checks = bench.feature(ReuseChecks.class);
    RawKernel store = bench.load(Faults.AREA).kernel("store");
    long array = checks.beginUse(bench.context, bench.stream, bench.allocate(1024), 4);
    store.launch(bench.stream, DriverBench.ONE_THREAD, array);
    checks.endUse(bench.context, bench.stream, array);
    assertRefused(() -> store.run(DriverBench.ONE_THREAD, array), DriverCodes.ILLEGAL_ADDRESS);
  }
}
