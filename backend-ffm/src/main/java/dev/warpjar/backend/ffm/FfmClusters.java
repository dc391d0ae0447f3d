package dev.warpjar.backend.ffm;

import dev.warpjar.model.Dim3;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.KernelLaunch;

/** Launches with attributes. Allocates nothing. */
record FfmClusters(Libcuda cuda) implements ClusterLauncher, DependentLauncher, ClusterOccupancy {
  // The offsets in CUlaunchConfig.
  private static final int GRID = 0;
  private static final int BLOCK = 12;
  private static final int SHARED_BYTES = 24;
  private static final int STREAM = 32;
  private static final int ATTRIBUTES = 40;
  private static final int ATTRIBUTE_COUNT = 48;

  // Two of CUlaunchAttribute follow it, each an id and a value.
  private static final int FIRST_ATTRIBUTE = 56;
  private static final int SECOND_ATTRIBUTE = FIRST_ATTRIBUTE + 72;
  private static final int VALUE = 8;

  private static final int LAUNCH_ATTRIBUTE_COOPERATIVE = 2;
  private static final int LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION = 4;
  private static final int LAUNCH_ATTRIBUTE_PROGRAMMATIC = 6;
  private static final int NO_FLAG = 0;

  @Override
  public void launchInClusters(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      Dim3 cluster,
      boolean cooperative) {
    launch(
        context,
        stream,
        function,
        launch,
        cluster,
        cooperative ? LAUNCH_ATTRIBUTE_COOPERATIVE : NO_FLAG);
  }

  @Override
  public void launchDependent(
      long context, long stream, long function, KernelLaunch launch, Dim3 cluster) {
    launch(context, stream, function, launch, cluster, LAUNCH_ATTRIBUTE_PROGRAMMATIC);
  }

  private void launch(
      long context, long stream, long function, KernelLaunch launch, Dim3 cluster, int flag) {
    try (Scratch config =
        configuration(launch.grid(), launch.block(), launch.sharedBytes(), cluster, flag)) {
      config.putLong(STREAM, stream);
      cuda.call(
          context,
          DriverSymbol.LAUNCH_KERNEL_EX,
          config.address(0),
          function,
          launch.kernelParams(),
          0);
    }
  }

  @Override
  public int residentClusters(
      long context, long function, int blockThreads, int sharedBytes, Dim3 cluster) {
    try (Scratch config =
        configuration(cluster, Dim3.of(blockThreads), sharedBytes, cluster, NO_FLAG)) {
      return (int)
          cuda.fetch(
              context, DriverSymbol.OCCUPANCY_MAX_ACTIVE_CLUSTERS, function, config.address(0));
    }
  }

  /** Takes an attribute to switch on. */
  private static Scratch configuration(
      Dim3 grid, Dim3 block, int sharedBytes, Dim3 cluster, int flag) {
    Scratch config = Scratch.zeroed();
    boolean hasCluster = cluster.count() != 0;
    config.putDim3(GRID, grid);
    config.putDim3(BLOCK, block);
    config.putInt(SHARED_BYTES, sharedBytes);
    config.putLong(ATTRIBUTES, config.address(hasCluster ? FIRST_ATTRIBUTE : SECOND_ATTRIBUTE));
    config.putInt(ATTRIBUTE_COUNT, (hasCluster ? 1 : 0) + (flag == NO_FLAG ? 0 : 1));
    config.putInt(FIRST_ATTRIBUTE, LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
    config.putDim3(FIRST_ATTRIBUTE + VALUE, cluster);
    config.putInt(SECOND_ATTRIBUTE, flag);
    config.putInt(SECOND_ATTRIBUTE + VALUE, 1);
    return config;
  }
}
