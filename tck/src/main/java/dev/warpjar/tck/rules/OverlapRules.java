package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Graphs;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Launcher;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawLaunch;
import dev.warpjar.tck.kernels.Chains;
import dev.warpjar.tck.kernels.Clusters;
import java.util.List;
import java.util.function.LongConsumer;

/** Section 21: dependent launches, and the occupancy of clusters. */
public final class OverlapRules {
  private static final int INVALID_CLUSTER = 912;
  private static final Dim3 NO_CLUSTER = Dim3.of(0);
  private static final int BEYOND_16_BITS = (1 << 16) + 1;
  private static final List<Dim3> TOO_LARGE =
      List.of(Dim3.of(BEYOND_16_BITS), Dim3.of(1, BEYOND_16_BITS), new Dim3(1, 1, BEYOND_16_BITS));

  private OverlapRules() {}

  private static <T> T feature(DriverBench bench, Class<T> type) {
    assumeTrue(bench.attribute(DeviceAttribute.CLUSTER_LAUNCH) != 0, "it needs capability 9.0");
    return bench.feature(type);
  }

  @Rule(
      id = "21.1",
      title = "A dependent kernel that has waited sees all that those before it wrote",
      calls = "launchDependent")
  public static void dependency(DriverBench bench) {
    DependentLauncher launcher = feature(bench, DependentLauncher.class);
    RawKernel append = bench.module(Chains.AREA).kernel("appendLate");
    long value = bench.ints(0);
    LongConsumer chain =
        stream -> {
          for (int digit = 1; digit <= 4; digit++) {
            launcher.launchDependent(
                bench.context,
                stream,
                append.handle(),
                append.prepare(ONE_THREAD, value, digit),
                NO_CLUSTER);
          }
        };
    chain.accept(bench.stream);
    assertEquals(1234, bench.readInt(value));
    if (bench.has(Graphs.class)) {
      Launcher.captured(bench, chain).accept(bench.stream);
      assertEquals(12_341_234, bench.readInt(value), "after a replay");
    }
  }

  @Rule(
      id = "21.2",
      title = "A dependent launch has the clusters that were asked for",
      calls = "launchDependent")
  public static void dependentClusters(DriverBench bench) {
    DependentLauncher launcher = feature(bench, DependentLauncher.class);
    RawKernel extents = bench.module(Clusters.AREA).kernel("extents");
    long out = bench.ints(0, 0, 0);
    RawLaunch launch = extents.prepare(Launch.of(new Dim3(4, 2, 4), Dim3.of(1)), out);
    for (Dim3 cluster : List.of(new Dim3(4, 2, 1), new Dim3(1, 2, 4))) {
      launcher.launchDependent(bench.context, bench.stream, extents.handle(), launch, cluster);
      assertArrayEquals(
          new int[] {cluster.x(), cluster.y(), cluster.z()},
          bench.readInts(out, 3),
          "the cluster's extents");
    }
    for (Dim3 cluster : TOO_LARGE) {
      assertRefused(
          () ->
              launcher.launchDependent(
                  bench.context, bench.stream, extents.handle(), launch, cluster),
          INVALID_CLUSTER,
          INVALID_VALUE);
    }
  }

  @Rule(id = "21.3", title = "A dependent launch runs on every backend")
  public static void dependentLaunch(ApiBench bench) {
    Chains chains = Chains.load(bench.device());
    DeviceArray.OfInt value = bench.ints(0);
    for (int digit = 1; digit <= 4; digit++) {
      chains.appendLate(ONE_THREAD.dependent(), value, digit);
    }
    assertArrayEquals(new int[] {1234}, value.toArray());
  }

  @Rule(
      id = "21.4",
      title = "Resident clusters hold no more blocks than fit without clusters",
      calls = "residentClusters")
  public static void occupancy(DriverBench bench) {
    ClusterOccupancy occupancy = feature(bench, ClusterOccupancy.class);
    RawKernel kernel = bench.module(Clusters.AREA).kernel("places");
    int multiprocessors = bench.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT);
    int large = bench.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    kernel.set(FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES, large);
    for (Dim3 cluster : List.of(Dim3.of(2), Dim3.of(1, 2), new Dim3(1, 1, 4))) {
      for (int[] needs : new int[][] {{1024, 0}, {32, large}}) {
        long most =
            (long) kernel.residentBlocks(needs[0], needs[1]) * multiprocessors / cluster.count();
        assertWithin(
            most / 2 + 1,
            most,
            occupancy.residentClusters(bench.context, kernel.handle(), needs[0], needs[1], cluster),
            "the number of clusters of " + cluster);
      }
    }
    for (Dim3 cluster : TOO_LARGE) {
      assertRefused(
          () -> occupancy.residentClusters(bench.context, kernel.handle(), 32, 0, cluster),
          INVALID_CLUSTER,
          INVALID_VALUE);
    }
  }

  @Rule(id = "21.5", title = "The occupancy of clusters counts whole ones, or is explained")
  public static void clusterOccupancy(ApiBench bench) {
    assumeTrue(
        bench.device().caps().supports(DeviceFeature.CLUSTER_OCCUPANCY),
        "there is no occupancy of clusters");
    Kernel kernel = Clusters.load(bench.device()).places();
    int blocks = kernel.occupancy(1024, 0, Dim3.of(8)).blocksPerDevice();
    assertWithin(8, kernel.occupancy(1024, 0).blocksPerDevice(), blocks, "the number of blocks");
    assertEquals(0, blocks % 8, "the blocks beyond whole clusters");
    assertRejected(
        IllegalArgumentException.class, () -> kernel.occupancy(32, 0, Dim3.of(64)), "cluster");
  }
}
