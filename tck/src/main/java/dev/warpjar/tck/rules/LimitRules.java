package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.LAUNCH_OUT_OF_RESOURCES;
import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.NUM_REGISTERS;
import static dev.warpjar.spi.DeviceAttribute.CLUSTER_LAUNCH;
import static dev.warpjar.spi.DeviceAttribute.COOPERATIVE_LAUNCH;
import static dev.warpjar.spi.DeviceAttribute.INTEGRATED;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_X;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Z;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Z;
import static dev.warpjar.spi.DeviceAttribute.MAX_REGISTERS_PER_BLOCK;
import static dev.warpjar.spi.DeviceAttribute.MAX_REGISTERS_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static dev.warpjar.spi.DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MEMORY_POOLS_SUPPORTED;
import static dev.warpjar.spi.DeviceAttribute.TOTAL_CONSTANT_MEMORY;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Launch;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.Launcher;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawModule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The rest of section 2: what a device says of itself is what it does. */
public final class LimitRules {
  private static final int[] REFUSED = {INVALID_VALUE, LAUNCH_OUT_OF_RESOURCES};
  private static final int ROUNDING_OF_SHARED_BYTES = 512;

  private LimitRules() {}

  @Rule(
      id = "2.11",
      title = "Each extent that is reported can be launched, and no larger one",
      calls = "deviceAttribute launch")
  public static void extents(DriverBench bench) {
    assertLimit(bench, MAX_BLOCK_DIM_X, n -> Launch.of(Dim3.of(1), Dim3.of(n)));
    assertLimit(bench, MAX_BLOCK_DIM_Y, n -> Launch.of(Dim3.of(1), Dim3.of(1, n)));
    assertLimit(bench, MAX_BLOCK_DIM_Z, n -> Launch.of(Dim3.of(1), new Dim3(1, 1, n)));
    assertLimit(bench, MAX_GRID_DIM_Y, n -> Launch.of(Dim3.of(1, n), Dim3.of(1)));
    assertLimit(bench, MAX_GRID_DIM_Z, n -> Launch.of(new Dim3(1, 1, n), Dim3.of(1)));
  }

  private static void assertLimit(
      DriverBench bench, DeviceAttribute limit, IntFunction<Launch> shape) {
    RawKernel append = bench.probe("append");
    int most = bench.attribute(limit);
    assertWithin(1, Integer.MAX_VALUE - 1, most, limit);
    assertDoesNotThrow(
        () -> append.run(shape.apply(most), 0, 0L, 0),
        "a launch at " + limit + ", which is " + most);
    assertRefused(() -> append.run(shape.apply(most + 1), 0, 0L, 0), REFUSED);
  }

  @Rule(
      id = "2.12",
      title = "A module may declare all the constant memory that is reported",
      calls = "deviceAttribute loadModule")
  public static void constantMemory(DriverBench bench) {
    int bytes = bench.attribute(TOTAL_CONSTANT_MEMORY);
    String ptx = Kernels.declaring(".visible .const .align 4 .b8 table[" + bytes + "];", 1);
    RawModule module =
        assertDoesNotThrow(() -> bench.load(ptx), TOTAL_CONSTANT_MEMORY + ", which is " + bytes);
    assertEquals(bytes, module.variable("table").bytes());
  }

  @Rule(
      id = "2.13",
      title = "A multiprocessor's registers and shared memory explain its occupancy",
      calls = "deviceAttribute functionAttribute residentBlocks")
  public static void multiprocessor(DriverBench bench) {
    int registers = bench.attribute(MAX_REGISTERS_PER_MULTIPROCESSOR);
    assertWithin(1, registers, bench.attribute(MAX_REGISTERS_PER_BLOCK), MAX_REGISTERS_PER_BLOCK);
    RawKernel hungry = bench.load(Kernels.holding(100)).kernel("answer");
    long perBlock = 256L * Math.ceilDiv(hungry.get(NUM_REGISTERS), 8) * 8;
    int blocks = hungry.residentBlocks(256, 0);
    if ((blocks + 1) * 256 <= bench.attribute(MAX_THREADS_PER_MULTIPROCESSOR)) {
      assertWithin(
          blocks * 256L * hungry.get(NUM_REGISTERS),
          (blocks + 1) * perBlock - 1,
          registers,
          MAX_REGISTERS_PER_MULTIPROCESSOR);
    }

    // Each block costs some bytes beside its own, and those drop out of this difference.
    long shared = 4L * (mostSharedBytesFor(bench, 2) - mostSharedBytesFor(bench, 4));
    assertWithin(
        shared - ROUNDING_OF_SHARED_BYTES,
        shared + ROUNDING_OF_SHARED_BYTES,
        bench.attribute(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  }

  private static int mostSharedBytesFor(DriverBench bench, int blocks) {
    RawKernel kernel = bench.probe("dynamicShared");
    int fits = 0;
    int most = bench.attribute(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    kernel.set(MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
    for (int step = Integer.highestOneBit(most); step > 0; step /= 2) {
      if (fits + step <= most && kernel.residentBlocks(32, fits + step) >= blocks) {
        fits += step;
      }
    }
    return fits;
  }

  @Rule(
      id = "2.14",
      title = "A yes is 1, and clusters need capability 9.0",
      calls = "deviceAttribute")
  public static void flags(DriverBench bench) {
    for (DeviceAttribute flag : List.of(INTEGRATED, COOPERATIVE_LAUNCH, MEMORY_POOLS_SUPPORTED)) {
      assertWithin(0, 1, bench.attribute(flag), flag);
    }
    assertWithin(
        0, bench.capability().major() < 9 ? 0 : 1, bench.attribute(CLUSTER_LAUNCH), CLUSTER_LAUNCH);
  }

  @Rule(
      id = "2.15",
      title = "A cooperative grid fills the multiprocessors that are reported",
      calls = "deviceAttribute residentBlocks launchCooperative")
  public static void multiprocessors(DriverBench bench) {
    assumeTrue(Launcher.COOPERATIVE.isOffered(bench), "there is no cooperative launch");
    RawKernel append = bench.probe("append");
    int shared = bench.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK); // So that few fit.
    int count = bench.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT);
    int resident = Math.multiplyExact(append.residentBlocks(1, shared), count);
    IntConsumer launch =
        blocks ->
            Launcher.COOPERATIVE.run(
                append, Launch.of(blocks, 1).withSharedBytes(shared), 0, 0L, 0);
    assertDoesNotThrow(() -> launch.accept(resident), "a grid for " + count + " multiprocessors");
    assertRefused(() -> launch.accept(resident + 1), DriverCodes.COOPERATIVE_LAUNCH_TOO_LARGE);
  }

  @Rule(
      id = "2.16",
      title = "Each limit that is set can be read, and no other changes",
      calls = "limit setLimit",
      isolated = true)
  public static void limits(DriverBench bench) {
    ContextLimits limits = bench.feature(ContextLimits.class);
    if (bench.otherOrdinal() != bench.ordinal) {
      try (DriverBench other = new DriverBench(bench.subject, bench.otherOrdinal())) {
        List<Long> before = limitsOf(bench);
        raiseEach(other);
        assertEquals(before, limitsOf(bench), "the limits, after another device's were set");
      }
    }
    raiseEach(bench);
    assertRefused(
        () -> limits.setLimit(bench.context, DeviceLimit.STACK_BYTES, 1L << 32 | 2048),
        INVALID_VALUE,
        DriverCodes.OUT_OF_MEMORY);
  }

  private static void raiseEach(DriverBench bench) {
    for (DeviceLimit limit : DeviceLimit.values()) {
      List<Long> expected = new ArrayList<>(limitsOf(bench));
      int index = List.of(DeviceLimit.values()).indexOf(limit);
      assertWithin(1, Long.MAX_VALUE, expected.get(index), limit);
      long wanted = 2 * expected.get(index);
      bench.feature(ContextLimits.class).setLimit(bench.context, limit, wanted);
      List<Long> actual = limitsOf(bench);
      assertWithin(wanted, 2 * wanted, actual.get(index), limit);
      expected.set(index, actual.get(index));
      assertEquals(expected, actual, "the limits, after " + limit + " was set");
    }
  }

  private static List<Long> limitsOf(DriverBench bench) {
    ContextLimits limits = bench.feature(ContextLimits.class);
    return Stream.of(DeviceLimit.values())
        .map(limit -> limits.limit(bench.context, limit))
        .toList();
  }

  @Rule(
      id = "2.17",
      title = "The heap grows until a kernel has used it",
      calls = "setLimit",
      isolated = true)
  public static void heap(DriverBench bench) {
    ContextLimits limits = bench.feature(ContextLimits.class);
    limits.setLimit(bench.context, DeviceLimit.MALLOC_HEAP_BYTES, 128 << 20);
    long out = bench.ints(-1);
    bench.load(Kernels.allocating(24 << 20)).kernel("answer").run(DriverBench.ONE_THREAD, out);
    assertEquals(1, bench.readInt(out), "the blocks of 24 MiB that malloc gave");
    assertRefused(
        () -> limits.setLimit(bench.context, DeviceLimit.MALLOC_HEAP_BYTES, 256 << 20),
        INVALID_VALUE);
  }
}
