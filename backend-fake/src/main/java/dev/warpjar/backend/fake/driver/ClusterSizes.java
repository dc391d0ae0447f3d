package dev.warpjar.backend.fake.driver;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.spi.DeviceAttribute;
import org.jspecify.annotations.Nullable;

/** The rules for the size of a launch's clusters. */
final class ClusterSizes {
  private static final int INVALID_CLUSTER_SIZE = 912;
  private static final int PORTABLE_BLOCKS = 8;
  private static final int MOST_BLOCKS = 16;

  private ClusterSizes() {}

  /** Returns the size that the launch or else the kernel names, or null if neither does. */
  static @Nullable Dim3 settle(FakeKernel kernel, Dim3 grid, @Nullable Dim3 given, String call) {
    if (kernel.routine.function.directives().containsKey("blocksareclusters")) {
      throw new DriverException(
          DriverCodes.NOT_SUPPORTED,
          call,
          "the fake device does not simulate __block_size__: use __cluster_dims__, or a GPU");
    }
    Dim3 required =
        new Dim3(
            kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_WIDTH),
            kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_HEIGHT),
            kernel.attribute(FunctionAttribute.REQUIRED_CLUSTER_DEPTH));
    Dim3 size = required.count() > 0 ? required : given;
    if (size == null
        ? kernel.attribute(FunctionAttribute.CLUSTER_SIZE_MUST_BE_SET) != 0
        : (given != null && !given.equals(size)) || !fits(kernel, grid, size)) {
      throw new DriverException(INVALID_CLUSTER_SIZE, call, "");
    }
    return size;
  }

  private static boolean fits(FakeKernel kernel, Dim3 grid, Dim3 size) {
    int most =
        kernel.profile.attribute(DeviceAttribute.CLUSTER_LAUNCH) == 0
            ? 1
            : kernel.attribute(FunctionAttribute.NON_PORTABLE_CLUSTER_SIZE_ALLOWED) != 0
                ? MOST_BLOCKS
                : PORTABLE_BLOCKS;
    return size.count() > 0
        && size.count() <= most
        && kernel.directive("maxclusterrank").stream().allMatch(bound -> size.count() <= bound)
        && grid.x() % size.x() + grid.y() % size.y() + grid.z() % size.z() == 0;
  }
}
