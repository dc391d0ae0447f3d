package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.COOPERATIVE_LAUNCH_TOO_LARGE;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.LAUNCH_OUT_OF_RESOURCES;
import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_THREADS_PER_BLOCK;
import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.LaunchException;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Launcher;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawLaunch;
import dev.warpjar.tck.kernels.Clusters;
import dev.warpjar.tck.kernels.Grids;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Section 6: the shape of a launch, and its limits. */
public final class LaunchRules {
  private static final int INVALID_CLUSTER = 912;
  private static final int BEYOND_16_BITS = 65_537;

  private LaunchRules() {}

  @Rule(id = "6.1", title = "Every thread runs once, with its own coordinates")
  public static void coordinates(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          // Small enough for a cooperative launch on one multiprocessor.
          for (Dim3 grid : List.of(new Dim3(2, 3, 2), new Dim3(3, 1, 4))) {
            int[] expected = coordinatesOf(5, 3, 2, grid.x(), grid.y(), grid.z());
            long out = own.ints(new int[expected.length * 2]); // With room for a wrong shape.
            way.run(own.probe("coordinates"), Launch.of(grid, new Dim3(5, 3, 2)), out);
            assertArrayEquals(
                expected,
                own.readInts(out, expected.length),
                "the threads' coordinates in grid " + grid);
          }
        });
  }

  /** Takes the block's x, y and z, then the grid's. */
  private static int[] coordinatesOf(int... extents) {
    int[] expected = new int[IntStream.of(extents).reduce(1, Math::multiplyExact)];
    for (int thread = 0; thread < expected.length; thread++) {
      int rest = thread;
      int place = 1;
      for (int extent : extents) {
        expected[thread] += rest % extent * place;
        rest /= extent;
        place *= 10;
      }
      expected[thread] += place;
    }
    return expected;
  }

  @Rule(id = "6.2", title = "The largest block and a grid beyond 65,535 blocks run")
  public static void largeShapes(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long out = own.ints(0, 0);
          int largest = own.attribute(DeviceAttribute.MAX_THREADS_PER_BLOCK);
          way.run(own.probe("census"), Launch.of(1, largest), out);
          assertEquals(largest, own.readInt(out), "the threads that ran");
          if (!way.isCooperative()) {
            way.run(own.probe("census"), Launch.of(BEYOND_16_BITS, 1), out);
            assertEquals(BEYOND_16_BITS, own.readInt(out), "the blocks that ran");
          }
        });
  }

  @Rule(id = "6.3", title = "A block beyond the kernel's limit is refused")
  public static void oversizedBlock(DriverBench bench) {
    Launcher.each(
        bench,
        Launcher::isDirect,
        (own, way) -> {
          long out = own.ints(new int[256]);
          RawKernel census = own.probe("census");
          int largest = census.get(MAX_THREADS_PER_BLOCK);
          assertRefused(() -> way.run(census, Launch.of(1, largest + 1), out), refusals(way));
          assertRefused(
              () -> way.run(census, Launch.of(Dim3.of(1), Dim3.of(largest, 2)), out),
              refusals(way));
          assertRefused(() -> way.run(own.probe("bounded"), Launch.of(1, 129), out), refusals(way));
          assertEquals(0, own.readInt(out), "what a refused launch wrote");
        });
  }

  @Rule(id = "6.4", title = "An extent beyond the device's limit is refused")
  public static void oversizedExtent(DriverBench bench) {
    Launcher.each(
        bench,
        Launcher::isDirect,
        (own, way) -> {
          RawKernel append = own.probe("append");
          Dim3 one = Dim3.of(1);
          for (Launch shape :
              List.of(
                  Launch.of(Dim3.of(1, beyond(own, DeviceAttribute.MAX_GRID_DIM_Y)), one),
                  Launch.of(new Dim3(1, 1, beyond(own, DeviceAttribute.MAX_GRID_DIM_Z)), one),
                  Launch.of(one, Dim3.of(beyond(own, DeviceAttribute.MAX_BLOCK_DIM_X))),
                  Launch.of(one, Dim3.of(1, beyond(own, DeviceAttribute.MAX_BLOCK_DIM_Y))),
                  Launch.of(one, new Dim3(1, 1, beyond(own, DeviceAttribute.MAX_BLOCK_DIM_Z))))) {
            assertRefused(() -> way.run(append, shape, 0, 0L, 0), refusals(way));
          }
        });
  }

  /** Returns an extent beyond a limit, which is 1 if it is cut to 16 bits. */
  private static int beyond(DriverBench bench, DeviceAttribute limit) {
    return (bench.attribute(limit) | 0xFFFF) + 2;
  }

  private static int[] refusals(Launcher way) {
    return way == Launcher.PLAIN
        ? new int[] {INVALID_VALUE, LAUNCH_OUT_OF_RESOURCES}
        : new int[] {
          INVALID_VALUE, LAUNCH_OUT_OF_RESOURCES, COOPERATIVE_LAUNCH_TOO_LARGE, INVALID_CLUSTER
        };
  }

  @Rule(id = "6.5", title = "A block gets the dynamic shared memory that was asked for")
  public static void dynamicShared(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long out = own.ints(0);
          way.run(own.probe("dynamicShared"), Launch.of(1, 2).withSharedBytes(1000), out);
          assertEquals(1000, own.readInt(out));
        });
  }

  @Rule(id = "6.6", title = "Shared memory above 48 KB needs the kernel's limit raised")
  public static void largeShared(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long out = own.ints(0);
          RawKernel kernel = own.probe("dynamicShared");
          int most = own.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
          Launch shape = Launch.of(1, 2).withSharedBytes(most);
          if (way.isDirect()) {
            assertRefused(() -> way.run(kernel, shape, out), refusals(way));
          }
          kernel.set(MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
          way.run(kernel, shape, out);
          assertEquals(most, own.readInt(out));
        });
  }

  @Rule(id = "6.7", title = "A cooperative grid can synchronise")
  public static void cooperative(DriverBench bench) {
    requireCooperativeLaunch(bench);
    Launcher.each(
        bench,
        Launcher::isCooperative,
        (own, way) -> {
          long seen = own.ints(new int[6]);
          way.run(own.load(Grids.AREA).kernel("meet"), Launch.of(6, 64), own.ints(0), seen);
          assertArrayEquals(
              new int[] {6, 6, 6, 6, 6, 6}, own.readInts(seen, 6), "the blocks that had met");
        });
  }

  @Rule(id = "6.8", title = "A cooperative grid that cannot be resident is refused")
  public static void cooperativeLimit(DriverBench bench) {
    requireCooperativeLaunch(bench);
    Launcher.each(
        bench,
        way -> way.isCooperative() && way.isDirect(),
        (own, way) -> {
          RawKernel append = own.probe("append");
          int shared =
              own.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK); // So that few fit.
          int multiprocessors = own.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT);
          int resident = Math.multiplyExact(append.residentBlocks(1, shared), multiprocessors);
          IntConsumer launch =
              blocks -> way.run(append, Launch.of(blocks, 1).withSharedBytes(shared), 0, 0L, 0);
          assertRefused(() -> launch.accept(resident + 1), COOPERATIVE_LAUNCH_TOO_LARGE);
          assertRefused(() -> launch.accept((resident | 0xFFFF) + 2), COOPERATIVE_LAUNCH_TOO_LARGE);
        });
  }

  private static void requireCooperativeLaunch(DriverBench bench) {
    assumeTrue(
        bench.attribute(DeviceAttribute.COOPERATIVE_LAUNCH) != 0,
        "the device has no cooperative launch");
    var _ = bench.feature(CooperativeLauncher.class);
  }

  @Rule(id = "6.9", title = "Launch.over uses blocks of 256, and zero launches nothing")
  public static void over(ApiBench bench) {
    DeviceArray.OfInt out = bench.ints(0, 0);
    bench.probe("census").launch(Launch.over(0), out);
    assertEquals(0, bench.spy.calls("launch"));
    bench.probe("census").launch(Launch.over(257), out);
    assertEquals(512, out.toArray()[0]);
  }

  @Rule(id = "6.10", title = "A refused launch names the limit that it broke")
  public static void diagnosis(ApiBench bench) {
    DeviceArray.OfInt out = bench.ints(0, 0);
    Kernel census = bench.probe("census");
    Map.of(
            Launch.of(1, 2048),
            "block of 2048 threads exceeds this kernel's 1024",
            Launch.of(Dim3.of(1, 1 << 20), Dim3.of(1)),
            "grid 1x1048576x1 exceeds",
            ONE_THREAD.withSharedBytes(1 << 20),
            "1048576 bytes of dynamic shared memory exceed")
        .forEach(
            (shape, limit) ->
                assertRejected(LaunchException.class, () -> census.launch(shape, out), limit));
    census.launch(ONE_THREAD, out);
    assertEquals(1, out.toArray()[0]);
  }

  @Rule(id = "6.11", title = "A feature that the driver lacks is unsupported, not imitated")
  public static void missingFeature(ApiBench bench) {
    bench.spy.replace("feature", _ -> Optional.empty());
    assertFalse(bench.device().caps().supports(DeviceFeature.COOPERATIVE_LAUNCH));
    assertThrows(
        UnsupportedOperationException.class,
        () -> bench.probe("step").launch(ONE_THREAD.cooperative()));
    for (Executable use :
        List.<Executable>of(
            () -> bench.probe("step").launch(ONE_THREAD.withCluster(Dim3.of(1))),
            () -> bench.device().defaultStream().recordGraph(() -> {}))) {
      assertThrows(UnsupportedOperationException.class, use);
    }
    assertEquals(0, bench.spy.calls("launch"));
  }

  @Rule(id = "6.12", title = "Shared memory above 48 KB is allowed unless the user set a limit")
  public static void automaticLimit(ApiBench bench) {
    DeviceArray.OfInt out = bench.ints(0);
    Kernel kernel = bench.probe("dynamicShared");
    Launch large = Launch.of(1, 2).withSharedBytes(60_000);
    kernel.launch(large, out);
    assertEquals(60_000, out.toArray()[0]);
    kernel.setAttribute(MAX_DYNAMIC_SHARED_SIZE_BYTES, 1000);
    assertRejected(LaunchException.class, () -> kernel.launch(large, out), "this kernel's 1000");
  }

  @Rule(
      id = "6.13",
      title = "Blocks run in clusters of the size that was asked for",
      calls = "launchInClusters")
  public static void clusters(DriverBench bench) {
    assertArrayEquals(new int[] {20, 21, 20, 21}, places(bench, 4, 2));
    assertArrayEquals(new int[] {40, 41, 42, 43}, places(bench, 4, 4));
    for (Dim3 cluster : List.of(new Dim3(4, 2, 1), new Dim3(1, 2, 4))) {
      int[] expected = {cluster.x(), cluster.y(), cluster.z()};
      assertArrayEquals(
          expected,
          inClusters(bench, "extents", cluster, cluster, false, 3),
          "the cluster's extents");
      if (Launcher.COOPERATIVE_CLUSTERS.isOffered(bench)) {
        assertArrayEquals(
            expected,
            inClusters(bench, "extents", cluster, cluster, true, 3),
            "a cooperative cluster's extents");
      }
    }
  }

  @Rule(
      id = "6.14",
      title = "A grid that is no multiple of its cluster is refused",
      calls = "launchInClusters")
  public static void partialCluster(DriverBench bench) {
    assertArrayEquals(new int[] {10, 10, 10}, places(bench, 3, 1));
    assertRefused(() -> places(bench, 3, 2), INVALID_CLUSTER, INVALID_VALUE);
    for (Dim3 cluster :
        List.of(
            Dim3.of(BEYOND_16_BITS), Dim3.of(1, BEYOND_16_BITS), new Dim3(1, 1, BEYOND_16_BITS))) {
      assertRefused(
          () -> inClusters(bench, "extents", Dim3.of(1), cluster, false, 3),
          INVALID_CLUSTER,
          INVALID_VALUE);
    }
  }

  private static int[] places(DriverBench bench, int blocks, int perCluster) {
    return inClusters(bench, "places", Dim3.of(blocks), Dim3.of(perCluster), false, blocks);
  }

  private static int[] inClusters(
      DriverBench bench, String name, Dim3 grid, Dim3 cluster, boolean cooperative, int results) {
    assumeTrue(bench.attribute(DeviceAttribute.CLUSTER_LAUNCH) != 0, "the device has no clusters");
    ClusterLauncher launcher = bench.feature(ClusterLauncher.class);
    RawKernel kernel = bench.module(Clusters.AREA).kernel(name);
    long out = bench.ints(new int[results]);
    RawLaunch launch = kernel.prepare(Launch.of(grid, Dim3.of(1)), out);
    launcher.launchInClusters(
        bench.context, bench.stream, kernel.handle(), launch, cluster, cooperative);
    return bench.readInts(out, results);
  }

  @Rule(id = "6.15", title = "A launch in clusters runs, or is explained")
  public static void clusterLaunch(ApiBench bench) {
    assumeTrue(
        bench.device().caps().supports(DeviceFeature.CLUSTER_LAUNCH),
        "there is no launch in clusters");
    Clusters clusters = Clusters.load(bench.device());
    DeviceArray.OfInt out = bench.ints(0, 0, 0, 0);
    Dim3 pair = Dim3.of(2);
    assertRejected(
        LaunchException.class,
        () -> clusters.places(Launch.of(3, 1).withCluster(pair), out),
        "whole clusters");
    clusters.places(Launch.of(4, 1).withCluster(pair), out);
    assertArrayEquals(new int[] {20, 21, 20, 21}, out.toArray());
  }

  @Rule(id = "6.16", title = "A cooperative launch runs, or says how many blocks fit")
  public static void cooperativeLaunch(ApiBench bench) {
    assumeTrue(
        bench.device().caps().supports(DeviceFeature.COOPERATIVE_LAUNCH),
        "there is no cooperative launch");
    Grids grids = Grids.load(bench.device());
    int resident = grids.meet().occupancy(64, 0).blocksPerDevice();
    DeviceArray.OfInt arrived = bench.ints(0);
    DeviceArray.OfInt seen = bench.ints(new int[resident + 1]);
    assertRejected(
        LaunchException.class,
        () -> grids.meet(Launch.of(resident + 1, 64).cooperative(), arrived, seen),
        "exceeds the " + resident);
    grids.meet(Launch.of(3, 64).cooperative(), arrived, seen);
    assertArrayEquals(new int[] {3, 3, 3, 0}, seen.slice(0, 4).toArray());
  }
}
