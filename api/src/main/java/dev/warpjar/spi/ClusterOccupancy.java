package dev.warpjar.spi;

import dev.warpjar.model.Dim3;

/** The optional feature of counting the clusters that a device holds. */
public interface ClusterOccupancy {
  /**
   * Returns how many clusters of this many blocks are resident at once: {@code
   * cuOccupancyMaxActiveClusters}. It fails with {@code INVALID_CLUSTER_SIZE} for a size in which
   * the kernel cannot be launched.
   */
  int residentClusters(
      long context, long function, int blockThreads, int sharedBytes, Dim3 cluster);
}
