package dev.warpjar.spi;

import dev.warpjar.model.Dim3;

/** The optional feature of launching blocks in clusters, which share their shared memory. */
public interface ClusterLauncher {
  /** As {@link Driver#launch}, with a cluster's size in blocks: {@code cuLaunchKernelEx}. */
  void launchInClusters(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      Dim3 cluster,
      boolean cooperative);
}
