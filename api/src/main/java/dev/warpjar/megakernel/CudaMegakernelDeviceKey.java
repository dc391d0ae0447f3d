package dev.warpjar.megakernel;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.ptx.ComputeCapability;
import java.util.Comparator;

/**
 * The kind of device that a cached plan is for. Cards of one kind differ in multiprocessors and
 * memory, so neither is here. Keys order by their components in turn, false before true.
 *
 * @param smMajor the major number of the compute capability
 * @param smMinor its minor number
 * @param warpSize the threads in a warp
 * @param supportsGridSync whether both the device and its backend have cooperative launch
 * @param supportsTensorCores whether the capability is 7.0 or above and the backend has them
 * @param maxWorkgroupSize the most threads in a block
 */
public record CudaMegakernelDeviceKey(
    int smMajor,
    int smMinor,
    int warpSize,
    boolean supportsGridSync,
    boolean supportsTensorCores,
    int maxWorkgroupSize)
    implements Comparable<CudaMegakernelDeviceKey> {
  private static final int FIRST_MAJOR_WITH_TENSOR_CORES = 7;
  private static final Comparator<CudaMegakernelDeviceKey> ORDER =
      Comparator.comparingInt(CudaMegakernelDeviceKey::smMajor)
          .thenComparingInt(CudaMegakernelDeviceKey::smMinor)
          .thenComparingInt(CudaMegakernelDeviceKey::warpSize)
          .thenComparing(CudaMegakernelDeviceKey::supportsGridSync)
          .thenComparing(CudaMegakernelDeviceKey::supportsTensorCores)
          .thenComparingInt(CudaMegakernelDeviceKey::maxWorkgroupSize);

  /** Returns a device's key. */
  public static CudaMegakernelDeviceKey from(DeviceCaps caps) {
    ComputeCapability capability = caps.capability();
    return new CudaMegakernelDeviceKey(
        capability.major(),
        capability.minor(),
        caps.warpSize(),
        caps.supports(DeviceFeature.COOPERATIVE_LAUNCH),
        capability.major() >= FIRST_MAJOR_WITH_TENSOR_CORES
            && caps.supports(DeviceFeature.TENSOR_CORES),
        caps.maxThreadsPerBlock());
  }

  @Override
  public int compareTo(CudaMegakernelDeviceKey other) {
    return ORDER.compare(this, other);
  }
}
