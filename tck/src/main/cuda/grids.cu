#include <cooperative_groups.h>

// Each block reports how many had arrived once the grid had synchronised.
extern "C" __global__ void meet(int* arrived, int* seen) {
  if (threadIdx.x == 0) atomicAdd(arrived, 1);
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) seen[blockIdx.x] = *arrived;
}
