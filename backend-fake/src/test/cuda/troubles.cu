// Kernels for the fake alone. Several would hang a GPU.
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(int* data)
#define T threadIdx.x

KERNEL(barrier_against_shuffle) {
  if (T < 16) data[T] = __shfl_sync(~0u, T, 0);
  __syncthreads();
}

KERNEL(barrier_short_of_threads) { asm volatile("bar.sync 1, 96;"); }

KERNEL(await_flag) {
  while (*static_cast<volatile int*>(data) == 0) {}
  data[1] = data[2];
}

KERNEL(barrier_of_all_blocks) {
  if (T == 0) {
    atomicAdd(data, 1);
    while (*static_cast<volatile int*>(data) < gridDim.x) {}
  }
  __syncthreads();
}

KERNEL(count_for_ever) {
  for (volatile unsigned long long i = 1; i != 0; i = i + 1) {}
}

__device__ __noinline__ int descend(int* n) { return *n == 0 ? 0 : descend(n) * 3 + atomicAdd(n, 1); }

KERNEL(recurse_for_ever) { data[0] = descend(data); }

KERNEL(fetch_texture) {
  if (data[0] != 0) data[1] = tex1Dfetch<int>(data[0], 0);
}

KERNEL(call_wild_pointer) { reinterpret_cast<void (*)()>(data)(); }

KERNEL(skip_async_wait) {
  __shared__ int tile[64];
  tile[T] = 5;
  unsigned to = __cvta_generic_to_shared(tile + T);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(data + T) : "memory");
  __syncthreads();
  data[T] = tile[T];
}

KERNEL(increment) { data[blockIdx.x * blockDim.x + T] += 1; }

KERNEL(take_tickets) { data[1 + atomicAdd(data, 1)] = blockIdx.x * blockDim.x + T; }

KERNEL(print) {
  data[0] = printf("%-4d|%03u|%#llx|%c|%.2s|%*.1f|%g|100%%|é\n", -7, T, 1ULL << 40, 'x', "warp", 6, 0.25, 1e-5);
}
