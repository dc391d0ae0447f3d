package dev.warpjar.model;

/** Something that only some devices or backends can do. Later releases may add constants. */
public enum DeviceFeature {
  /** Launches whose blocks are all resident at once, so that the grid can synchronise. */
  COOPERATIVE_LAUNCH,
  /** Matrix instructions: {@code mma} and {@code wmma}. */
  TENSOR_CORES,
  /** Launches whose blocks are grouped in clusters. */
  CLUSTER_LAUNCH,
  /** Allocation in stream order. Without it pools keep their budget, but allocate more slowly. */
  MEMORY_POOLS,
  /** Recording work once and replaying it. */
  GRAPHS,
  /** Graphs that repeat until a kernel stops them. */
  GRAPH_LOOPS,
  /** Addresses, streams and contexts that are CUDA's own, which other libraries can use. */
  NATIVE_HANDLES,
  /** Kernels that work on a pinned buffer in place. */
  MAPPED_MEMORY,
  /** Changing the size of the stack, the heap and the buffer of {@code printf}. */
  LIMITS,
  /** {@code TensorMap}s, for the tensor memory accelerator. */
  TENSOR_MAPS,
  /**
   * Kernels that start before the one ahead has ended. Without it, a dependent launch is a plain
   * one.
   */
  DEPENDENT_LAUNCH,
  /** The occupancy of clusters. */
  CLUSTER_OCCUPANCY
}
