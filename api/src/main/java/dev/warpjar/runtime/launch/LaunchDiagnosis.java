package dev.warpjar.runtime.launch;

import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_THREADS_PER_BLOCK;
import static dev.warpjar.model.FunctionAttribute.NON_PORTABLE_CLUSTER_SIZE_ALLOWED;
import static dev.warpjar.model.FunctionAttribute.NUM_REGISTERS;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.spi.KernelLaunch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the limit that a refused launch broke. Launches that succeed pay for none of this. */
record LaunchDiagnosis(DeviceCaps caps, LoadedKernel kernel, KernelLaunch launch) {
  private static final int PORTABLE_CLUSTER_BLOCKS = 8;

  String reason(boolean cooperative, @Nullable Dim3 cluster) {
    return blockThreads()
        .or(() -> extent("block", launch.block(), caps.maxBlockSize()))
        .or(() -> extent("grid", launch.grid(), caps.maxGridSize()))
        .or(this::sharedMemory)
        .or(() -> clusters(cluster))
        .or(() -> cooperative ? residency() : Optional.empty())
        .orElseGet(
            () ->
                "the driver refused grid %s with block %s. Check any block or cluster size that the"
                        .formatted(launch.grid(), launch.block())
                    + " kernel's source requires.");
  }

  private Optional<String> blockThreads() {
    int limit = kernel.attribute(MAX_THREADS_PER_BLOCK);
    if (launch.block().count() <= limit) {
      return Optional.empty();
    }
    String why =
        limit < caps.maxThreadsPerBlock()
            ? ", which its launch bounds or its %d registers a thread set"
                .formatted(kernel.attribute(NUM_REGISTERS))
            : "";
    return Optional.of(
        "block of %d threads exceeds this kernel's %d%s. Use smaller blocks, and more of them: Launch.over(...).withBlock(%s)."
            .formatted(
                launch.block().count(),
                limit,
                why,
                launch.block().y() > 1 && limit >= 16 ? "16, " + limit / 16 : limit));
  }

  private static Optional<String> extent(String what, Dim3 size, Dim3 limit) {
    if (size.x() <= limit.x() && size.y() <= limit.y() && size.z() <= limit.z()) {
      return Optional.empty();
    }
    return Optional.of(
        "%s %s exceeds this device's %s. Put the long dimension in x, or loop in the kernel."
            .formatted(what, size, limit));
  }

  private Optional<String> sharedMemory() {
    int limit = kernel.attribute(MAX_DYNAMIC_SHARED_SIZE_BYTES);
    if (launch.sharedBytes() <= limit) {
      return Optional.empty();
    }
    int largest = kernel.largestDynamicShared();
    boolean raisable = launch.sharedBytes() <= largest;
    return Optional.of(
        "%d bytes of dynamic shared memory exceed this kernel's %d. %s"
            .formatted(
                launch.sharedBytes(),
                raisable ? limit : largest,
                raisable
                    ? "Raise its " + MAX_DYNAMIC_SHARED_SIZE_BYTES + " first."
                    : "Use less: this device allows it " + largest + " at most."));
  }

  private Optional<String> clusters(@Nullable Dim3 given) {
    Dim3 required =
        caps.capability().major() < 9
            ? Dim3.of(0)
            : new Dim3(
                kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_WIDTH),
                kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_HEIGHT),
                kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_DEPTH));
    if (required.count() == 0 && given == null) {
      return caps.capability().major() >= 9
              && kernel.attribute(FunctionAttribute.CLUSTER_SIZE_MUST_BE_SET) != 0
          ? Optional.of("it runs only in clusters. Give their size to Launch.withCluster.")
          : Optional.empty();
    }
    if (required.count() > 0 && given != null && !given.equals(required)) {
      return Optional.of(
          "it requires clusters of %s, not of %s. Leave the size out.".formatted(required, given));
    }
    return clusterSize(given != null ? given : required);
  }

  private Optional<String> clusterSize(Dim3 cluster) {
    Dim3 grid = launch.grid();
    if ((grid.x() % cluster.x() | grid.y() % cluster.y() | grid.z() % cluster.z()) != 0) {
      return Optional.of(
          "grid %s is not made of whole clusters of %s. Round it up.".formatted(grid, cluster));
    }
    return cluster.count() <= PORTABLE_CLUSTER_BLOCKS
        ? Optional.empty()
        : Optional.of(
            "cluster of %d blocks exceeds the portable %d. Use fewer; %s allows some more."
                .formatted(
                    cluster.count(), PORTABLE_CLUSTER_BLOCKS, NON_PORTABLE_CLUSTER_SIZE_ALLOWED));
  }

  private Optional<String> residency() {
    int resident =
        kernel.occupancy((int) launch.block().count(), launch.sharedBytes()).blocksPerDevice();
    if (launch.grid().count() <= resident) {
      return Optional.empty();
    }
    return Optional.of(
        "cooperative grid of %d blocks exceeds the %d that can be resident at once."
                .formatted(launch.grid().count(), resident)
            + " Launch fewer, and loop in the kernel.");
  }
}
