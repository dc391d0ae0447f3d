package dev.warpjar.backend.ffm;

import dev.warpjar.model.Dim3;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.KernelLaunch;

/** Launches with attributes. Allocates nothing. */
record FfmClusters(Libcuda cuda) implements ClusterLauncher {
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

  @Override
  public void launchInClusters(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      Dim3 cluster,
      boolean cooperative) {
    try (Scratch config = Scratch.zeroed()) {
      config.putDim3(GRID, launch.grid());
      config.putDim3(BLOCK, launch.block());
      config.putInt(SHARED_BYTES, launch.sharedBytes());
      config.putLong(STREAM, stream);
      config.putLong(ATTRIBUTES, config.address(FIRST_ATTRIBUTE));
      config.putInt(ATTRIBUTE_COUNT, cooperative ? 2 : 1);
      config.putInt(FIRST_ATTRIBUTE, LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
      config.putDim3(FIRST_ATTRIBUTE + VALUE, cluster);
      config.putInt(SECOND_ATTRIBUTE, LAUNCH_ATTRIBUTE_COOPERATIVE);
      config.putInt(SECOND_ATTRIBUTE + VALUE, 1);
      long parameters = launch.kernelParams();
      cuda.call(context, DriverSymbol.LAUNCH_KERNEL_EX, config.address(0), function, parameters, 0);
    }
  }
}
