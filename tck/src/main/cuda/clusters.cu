#include <cooperative_groups.h>

// Each block reports the size of its cluster and its place in it, a decimal digit each.
extern "C" __global__ void places(int* out) {
  auto cluster = cooperative_groups::this_cluster();
  out[blockIdx.x] = cluster.num_blocks() * 10 + cluster.block_rank();
}

// The first block reports the extents of its cluster.
extern "C" __global__ void extents(int* out) {
  if (blockIdx.x + blockIdx.y + blockIdx.z != 0) return;
  dim3 blocks = cooperative_groups::this_cluster().dim_blocks();
  out[0] = blocks.x; out[1] = blocks.y; out[2] = blocks.z;
}
