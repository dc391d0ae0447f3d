package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.KernelLaunch;

/** Launches with attributes, and the occupancy of clusters. */
record FakeClusters(FakeDriver driver)
    implements ClusterLauncher, DependentLauncher, ClusterOccupancy {
  private static final String LAUNCH = "cuLaunchKernelEx";

  // A cluster lies within one group of multiprocessors. Their sizes differ from GPU to GPU.
  private static final int GROUP_SIZE = 16;

  @Override
  public void launchInClusters(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      Dim3 cluster,
      boolean cooperative) {
    driver.launch(
        context,
        stream,
        function,
        launch,
        new GridRequest.Manner(cooperative, cluster, false),
        LAUNCH);
  }

  @Override
  public void launchDependent(
      long context, long stream, long function, KernelLaunch launch, Dim3 cluster) {
    driver.launch(
        context,
        stream,
        function,
        launch,
        new GridRequest.Manner(false, cluster.count() == 0 ? null : cluster, true),
        LAUNCH);
  }

  @Override
  public int residentClusters(
      long context, long function, int blockThreads, int sharedBytes, Dim3 cluster) {
    String call = "cuOccupancyMaxActiveClusters";
    FakeKernel kernel = driver.find(context, function, FakeKernel.class, call);
    if (blockThreads <= 0 || sharedBytes < 0) {
      throw new DriverException(DriverCodes.INVALID_VALUE, call, "");
    }
    ClusterSizes.settle(kernel, cluster, cluster, call);
    int size = (int) cluster.count();
    int blocks = kernel.residentBlocks(blockThreads, sharedBytes);
    int multiprocessors = kernel.profile.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT);
    int rest = multiprocessors % GROUP_SIZE;
    boolean restCounts = rest >= size || rest == multiprocessors;
    return multiprocessors / GROUP_SIZE * (GROUP_SIZE * blocks / size)
        + (restCounts ? rest * blocks / size : 0);
  }
}
