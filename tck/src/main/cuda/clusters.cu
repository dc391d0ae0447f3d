#include <cooperative_groups.h>

// Each block reports the size of its cluster and its place in it, a decimal digit each.
extern "C" __global__ void places(int* out) {
  auto cluster = cooperative_groups::this_cluster();
  out[blockIdx.x] = cluster.num_blocks() * 10 + cluster.block_rank();
}
