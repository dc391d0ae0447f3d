package dev.warpjar.runtime.context;

import static dev.warpjar.spi.DeviceAttribute.COMPUTE_CAPABILITY_MAJOR;
import static dev.warpjar.spi.DeviceAttribute.COMPUTE_CAPABILITY_MINOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_X;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Z;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_X;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Z;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.TensorMaps;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToIntFunction;

/** A device's description, read once from its driver. */
public record DriverCaps(
    String name,
    int ordinal,
    UUID uuid,
    ComputeCapability capability,
    long totalMemoryBytes,
    int constantMemoryBytes,
    int multiprocessorCount,
    int warpSize,
    int maxThreadsPerBlock,
    Dim3 maxBlockSize,
    Dim3 maxGridSize,
    int maxSharedBytesPerBlock,
    int maxSharedBytesPerBlockOptIn,
    int maxRegistersPerBlock,
    int maxThreadsPerMultiprocessor,
    int maxBlocksPerMultiprocessor,
    int sharedBytesPerMultiprocessor,
    int registersPerMultiprocessor,
    boolean integrated,
    Set<DeviceFeature> features)
    implements DeviceCaps {

  static DriverCaps read(Driver driver, int ordinal) {
    ToIntFunction<DeviceAttribute> ask = attribute -> driver.deviceAttribute(ordinal, attribute);
    ComputeCapability capability =
        new ComputeCapability(
            ask.applyAsInt(COMPUTE_CAPABILITY_MAJOR), ask.applyAsInt(COMPUTE_CAPABILITY_MINOR));
    Set<DeviceFeature> features = EnumSet.allOf(DeviceFeature.class);
    features.removeIf(feature -> !has(feature, driver, ask, capability));
    return new DriverCaps(
        driver.deviceName(ordinal),
        ordinal,
        driver.deviceUuid(ordinal),
        capability,
        driver.deviceMemoryBytes(ordinal),
        ask.applyAsInt(DeviceAttribute.TOTAL_CONSTANT_MEMORY),
        ask.applyAsInt(DeviceAttribute.MULTIPROCESSOR_COUNT),
        ask.applyAsInt(DeviceAttribute.WARP_SIZE),
        ask.applyAsInt(DeviceAttribute.MAX_THREADS_PER_BLOCK),
        new Dim3(
            ask.applyAsInt(MAX_BLOCK_DIM_X),
            ask.applyAsInt(MAX_BLOCK_DIM_Y),
            ask.applyAsInt(MAX_BLOCK_DIM_Z)),
        new Dim3(
            ask.applyAsInt(MAX_GRID_DIM_X),
            ask.applyAsInt(MAX_GRID_DIM_Y),
            ask.applyAsInt(MAX_GRID_DIM_Z)),
        ask.applyAsInt(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK),
        ask.applyAsInt(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        ask.applyAsInt(DeviceAttribute.MAX_REGISTERS_PER_BLOCK),
        ask.applyAsInt(DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR),
        ask.applyAsInt(DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR),
        ask.applyAsInt(DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        ask.applyAsInt(DeviceAttribute.MAX_REGISTERS_PER_MULTIPROCESSOR),
        ask.applyAsInt(DeviceAttribute.INTEGRATED) != 0,
        Collections.unmodifiableSet(features));
  }

  private static boolean has(
      DeviceFeature feature,
      Driver driver,
      ToIntFunction<DeviceAttribute> ask,
      ComputeCapability capability) {
    return switch (feature) {
      case COOPERATIVE_LAUNCH ->
          driver.feature(CooperativeLauncher.class).isPresent()
              && ask.applyAsInt(DeviceAttribute.COOPERATIVE_LAUNCH) != 0;
      case CLUSTER_LAUNCH ->
          driver.feature(ClusterLauncher.class).isPresent()
              && ask.applyAsInt(DeviceAttribute.CLUSTER_LAUNCH) != 0;
      case MEMORY_POOLS ->
          driver.feature(MemoryPools.class).isPresent()
              && ask.applyAsInt(DeviceAttribute.MEMORY_POOLS_SUPPORTED) != 0;
      case GRAPHS -> driver.feature(Graphs.class).isPresent();
      case GRAPH_LOOPS ->
          driver.feature(Graphs.class).isPresent() && driver.feature(GraphLoops.class).isPresent();
      case MAPPED_MEMORY -> driver.feature(MappedMemory.class).isPresent();
      case LIMITS -> driver.feature(ContextLimits.class).isPresent();
      case TENSOR_MAPS -> driver.feature(TensorMaps.class).isPresent() && capability.major() >= 9;
      case DEPENDENT_LAUNCH ->
          driver.feature(DependentLauncher.class).isPresent() && capability.major() >= 9;
      case CLUSTER_OCCUPANCY ->
          driver.feature(ClusterOccupancy.class).isPresent()
              && ask.applyAsInt(DeviceAttribute.CLUSTER_LAUNCH) != 0;
      case TENSOR_CORES -> capability.major() >= 7;
      case NATIVE_HANDLES -> driver.hasNativeHandles();
    };
  }

  @Override
  public String toString() {
    return name + " (device " + ordinal + ", capability " + capability + ")";
  }
}
