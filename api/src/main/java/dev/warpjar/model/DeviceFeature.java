package dev.warpjar.model;

/** Something that only some devices or backends can do. Later releases may add constants. */
public enum DeviceFeature {
  /** Launches whose blocks are all resident at once, so that the grid can synchronise. */
  COOPERATIVE_LAUNCH,
  /** Matrix instructions: {@code mma} and {@code wmma}. */
  TENSOR_CORES
}
