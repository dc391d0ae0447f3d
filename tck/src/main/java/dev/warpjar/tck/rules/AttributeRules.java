package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.FunctionAttribute.BINARY_VERSION;
import static dev.warpjar.model.FunctionAttribute.CACHE_MODE_CA;
import static dev.warpjar.model.FunctionAttribute.CLUSTER_SCHEDULING_POLICY_PREFERENCE;
import static dev.warpjar.model.FunctionAttribute.CLUSTER_SIZE_MUST_BE_SET;
import static dev.warpjar.model.FunctionAttribute.CONST_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.LOCAL_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_THREADS_PER_BLOCK;
import static dev.warpjar.model.FunctionAttribute.NON_PORTABLE_CLUSTER_SIZE_ALLOWED;
import static dev.warpjar.model.FunctionAttribute.NUM_REGISTERS;
import static dev.warpjar.model.FunctionAttribute.PREFERRED_SHARED_MEMORY_CARVEOUT;
import static dev.warpjar.model.FunctionAttribute.PTX_VERSION;
import static dev.warpjar.model.FunctionAttribute.REQUIRED_CLUSTER_DEPTH;
import static dev.warpjar.model.FunctionAttribute.REQUIRED_CLUSTER_HEIGHT;
import static dev.warpjar.model.FunctionAttribute.REQUIRED_CLUSTER_WIDTH;
import static dev.warpjar.model.FunctionAttribute.SHARED_SIZE_BYTES;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Kernel;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.model.KernelAttributes;
import dev.warpjar.model.Occupancy;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawKernel;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Section 4: what a kernel needs, and how many of its blocks fit. */
public final class AttributeRules {
  private static final int TILE_BYTES = 1024;

  private AttributeRules() {}

  @Rule(
      id = "4.1",
      title = "The largest block honours launch bounds",
      calls = "functionAttribute deviceAttribute")
  public static void maxThreads(DriverBench bench) {
    assertEquals(128, bench.probe("bounded").get(MAX_THREADS_PER_BLOCK));
    assertEquals(
        bench.attribute(DeviceAttribute.MAX_THREADS_PER_BLOCK),
        bench.probe("append").get(MAX_THREADS_PER_BLOCK));
  }

  @Rule(id = "4.2", title = "Shared size is what the kernel declares", calls = "functionAttribute")
  public static void sharedSize(DriverBench bench) {
    assertEquals(TILE_BYTES, bench.probe("bounded").get(SHARED_SIZE_BYTES));
    assertEquals(0, bench.probe("dynamicShared").get(SHARED_SIZE_BYTES));
  }

  @Rule(
      id = "4.3",
      title = "Constant, local and register use are plausible",
      calls = "functionAttribute")
  public static void estimates(DriverBench bench) {
    assertWithin(16, 64 << 10, bench.probe("step").get(CONST_SIZE_BYTES), CONST_SIZE_BYTES);
    assertWithin(256, 4096, bench.probe("localArray").get(LOCAL_SIZE_BYTES), LOCAL_SIZE_BYTES);
    assertEquals(0, bench.probe("append").get(LOCAL_SIZE_BYTES));
    assertWithin(1, 64, bench.probe("append").get(NUM_REGISTERS), NUM_REGISTERS);
    String table = ".visible .const .align 4 .b8 table[5000];";
    assertWithin(
        5000,
        6000,
        bench.load(Kernels.declaring(table, 1)).kernel("answer").get(CONST_SIZE_BYTES),
        CONST_SIZE_BYTES);
  }

  @Rule(
      id = "4.4",
      title = "Versions are architectures, as major × 10 + minor",
      calls = "functionAttribute deviceAttribute")
  public static void versions(DriverBench bench) {
    RawKernel kernel = bench.load(Kernels.answering(1)).kernel("answer");
    ComputeCapability device = bench.capability();
    assertEquals(75, kernel.get(PTX_VERSION));
    assertEquals(device.major() * 10 + device.minor(), kernel.get(BINARY_VERSION));
    for (String probe : List.of("bounded", "step", "localArray")) {
      assertEquals(0, bench.probe(probe).get(CACHE_MODE_CA), "CACHE_MODE_CA of " + probe);
    }
  }

  @Rule(
      id = "4.5",
      title = "The dynamic shared limit can be raised to the device's",
      calls = "setFunctionAttribute functionAttribute deviceAttribute")
  public static void dynamicLimit(DriverBench bench) {
    RawKernel kernel = bench.probe("bounded");
    int usual = bench.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK) - TILE_BYTES;
    int most = bench.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - TILE_BYTES;
    assertEquals(usual, kernel.get(MAX_DYNAMIC_SHARED_SIZE_BYTES));
    kernel.set(MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
    assertRefused(() -> kernel.set(MAX_DYNAMIC_SHARED_SIZE_BYTES, most + 1), INVALID_VALUE);
    assertEquals(most, kernel.get(MAX_DYNAMIC_SHARED_SIZE_BYTES));
    assertEquals(
        usual + TILE_BYTES,
        bench.probe("append").get(MAX_DYNAMIC_SHARED_SIZE_BYTES),
        "another kernel's limit");
  }

  @Rule(
      id = "4.6",
      title = "The carve-out is a percentage, or -1",
      calls = "setFunctionAttribute functionAttribute")
  public static void carveOut(DriverBench bench) {
    RawKernel kernel = bench.probe("bounded");
    assertEquals(-1, kernel.get(PREFERRED_SHARED_MEMORY_CARVEOUT));
    kernel.set(PREFERRED_SHARED_MEMORY_CARVEOUT, 50);
    assertRefused(() -> kernel.set(PREFERRED_SHARED_MEMORY_CARVEOUT, 101), INVALID_VALUE);
    assertEquals(50, kernel.get(PREFERRED_SHARED_MEMORY_CARVEOUT));
  }

  @Rule(
      id = "4.7",
      title = "Cluster attributes start at zero and keep what is set",
      calls = "setFunctionAttribute functionAttribute")
  public static void clusterAttributes(DriverBench bench) {
    assumeTrue(bench.capability().major() >= 9, "clusters need capability 9.0");
    for (String probe : List.of("bounded", "step", "localArray")) {
      assertEquals(
          0,
          bench.probe(probe).get(CLUSTER_SIZE_MUST_BE_SET),
          "CLUSTER_SIZE_MUST_BE_SET of " + probe);
    }
    RawKernel kernel = bench.probe("bounded");
    Map<FunctionAttribute, Integer> values =
        new EnumMap<>(
            Map.of(
                REQUIRED_CLUSTER_WIDTH, 4,
                REQUIRED_CLUSTER_HEIGHT, 2,
                REQUIRED_CLUSTER_DEPTH, 1,
                NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1,
                CLUSTER_SCHEDULING_POLICY_PREFERENCE, 2));
    Map<FunctionAttribute, Integer> expected = new EnumMap<>(FunctionAttribute.class);
    values.keySet().forEach(each -> expected.put(each, 0));
    expected.put(CACHE_MODE_CA, 0);
    Runnable check =
        () -> expected.forEach((each, value) -> assertEquals(value, kernel.get(each), each.name()));
    check.run();
    values.forEach(
        (each, value) -> {
          kernel.set(each, value);
          expected.put(each, value);
          check.run();
        });
  }

  @Rule(
      id = "4.8",
      title = "Occupancy is bounded by threads, blocks and shared memory",
      calls = "residentBlocks deviceAttribute")
  public static void occupancy(DriverBench bench) {
    RawKernel kernel = bench.probe("append");
    int threads = bench.attribute(DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR);
    int shared = bench.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    assertEquals(threads / 256, kernel.residentBlocks(256, 0));
    assertEquals(
        bench.attribute(DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR),
        kernel.residentBlocks(32, 0));
    assertWithin(1, shared / 40_000, kernel.residentBlocks(32, 40_000), "blocks of 40,000 bytes");
    try {
      assertEquals(0, kernel.residentBlocks((1 << 16) + 32, 0), "blocks of 65,568 threads");
    } catch (DriverException refusal) {
      assertEquals(INVALID_VALUE, refusal.code());
    }
  }

  @Rule(id = "4.9", title = "The summary repeats the attributes")
  public static void summary(ApiBench bench) {
    RawKernel raw = bench.raw.probe("bounded");
    assertEquals(
        new KernelAttributes(
            128,
            TILE_BYTES,
            raw.get(MAX_DYNAMIC_SHARED_SIZE_BYTES),
            raw.get(CONST_SIZE_BYTES),
            raw.get(LOCAL_SIZE_BYTES),
            raw.get(NUM_REGISTERS),
            PtxTier.BASELINE.capability(),
            bench.raw.capability(),
            false),
        bench.probe("bounded").attributes());
  }

  @Rule(id = "4.10", title = "Only settable attributes and valid values are set")
  public static void setting(ApiBench bench) {
    Kernel kernel = bench.probe("append");
    assertThrows(IllegalArgumentException.class, () -> kernel.setAttribute(NUM_REGISTERS, 16));
    assertEquals(0, bench.spy.calls("setFunctionAttribute"));
    assertRejected(
        IllegalArgumentException.class,
        () -> kernel.setAttribute(MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 30),
        Integer.toString(bench.device().caps().maxSharedBytesPerBlockOptIn()));
  }

  @Rule(id = "4.11", title = "The suggested block is the largest that keeps most threads resident")
  public static void suggestion(ApiBench bench) {
    Kernel kernel = bench.probe("append");
    DeviceCaps caps = bench.device().caps();
    int size = kernel.suggestedBlockSize(0);
    int blocks = caps.maxThreadsPerMultiprocessor() / size;
    assertEquals(
        new Occupancy(blocks, blocks * caps.multiprocessorCount(), 1), kernel.occupancy(size, 0));
    for (int larger = size + caps.warpSize(); larger <= 1024; larger += caps.warpSize()) {
      assertTrue(kernel.occupancy(larger, 0).fraction() < 1, "blocks of " + larger);
    }
    assertEquals(128, bench.probe("bounded").suggestedBlockSize(0));
    assertEquals(0, bench.probe("bounded").occupancy(256, 0).blocksPerMultiprocessor());
  }

  @Rule(
      id = "4.12",
      title = "A kernel that must run in clusters says so",
      calls = "functionAttribute")
  public static void explicitClusters(DriverBench bench) {
    assumeTrue(
        bench.capability().major() >= 9 && bench.attribute(DeviceAttribute.CLUSTER_LAUNCH) != 0,
        "the device has no clusters");
    String ptx = Kernels.answering(1).replace("7.0", "8.0").replace("sm_75", "sm_90");
    RawKernel kernel =
        bench.load(ptx.replace("out) {", "out) .explicitcluster {")).kernel("answer");
    assertEquals(1, kernel.get(CLUSTER_SIZE_MUST_BE_SET), "CLUSTER_SIZE_MUST_BE_SET");
    assertEquals(0, kernel.get(CACHE_MODE_CA), "CACHE_MODE_CA");
    assertEquals(0, kernel.get(REQUIRED_CLUSTER_WIDTH), "REQUIRED_CLUSTER_WIDTH");
  }
}
