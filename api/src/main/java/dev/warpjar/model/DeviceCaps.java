package dev.warpjar.model;

import dev.warpjar.ptx.ComputeCapability;
import java.util.Set;
import java.util.UUID;

/**
 * What a device is and what it can do. Nothing here changes while the device is open. Later
 * releases add only default methods.
 */
public interface DeviceCaps {
  /** Returns the product's name, such as "NVIDIA H100 80GB HBM3". */
  String name();

  /** Returns the device's place among those that its backend sees, from 0. */
  int ordinal();

  /** Returns the GPU's identity, which is the same through every backend and in every process. */
  UUID uuid();

  /** Returns the device's generation. */
  ComputeCapability capability();

  /** Returns the size of global memory. */
  long totalMemoryBytes();

  /** Returns the room for {@code __constant__} variables. */
  int constantMemoryBytes();

  /** Returns the number of streaming multiprocessors. */
  int multiprocessorCount();

  /** Returns the number of threads in a warp. */
  int warpSize();

  /** Returns the most threads in a block. A kernel's own limit may be lower. */
  int maxThreadsPerBlock();

  /** Returns the largest extent of a block in each dimension. */
  Dim3 maxBlockSize();

  /** Returns the largest extent of a grid in each dimension. */
  Dim3 maxGridSize();

  /** Returns the shared memory that any kernel's block may use. */
  int maxSharedBytesPerBlock();

  /** Returns the shared memory that a block may use once its kernel has asked for more. */
  int maxSharedBytesPerBlockOptIn();

  /** Returns the 32-bit registers that a block's threads may use together. */
  int maxRegistersPerBlock();

  /** Returns the most threads that are resident on one multiprocessor. */
  int maxThreadsPerMultiprocessor();

  /** Returns the most blocks that are resident on one multiprocessor. */
  int maxBlocksPerMultiprocessor();

  /** Returns the shared memory that the blocks on one multiprocessor divide. */
  int sharedBytesPerMultiprocessor();

  /** Returns the 32-bit registers that the blocks on one multiprocessor divide. */
  int registersPerMultiprocessor();

  /** Returns the optional features that both the device and its backend have. */
  Set<DeviceFeature> features();

  /** Tells whether {@link #features} holds a feature. */
  default boolean supports(DeviceFeature feature) {
    return features().contains(feature);
  }
}
