// A thread's place in a one-dimensional grid, as Launch.over(n) makes it.
#pragma once

namespace warpjar {

// 64 bits wide, since blockIdx.x * blockDim.x overflows past 2^32 threads.
__device__ inline long long thread_index() {
  return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline long long thread_count() {
  return static_cast<long long>(gridDim.x) * blockDim.x;
}

}  // namespace warpjar
