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

KERNEL(allocate_for_ever) {
  while (volatile char* block = static_cast<char*>(malloc(65536))) {
    *block = 1;
    free(const_cast<char*>(block));
  }
}

KERNEL(atomic_on_local) {
  int own = 0;
  asm volatile("red.add.u32 [%0], 1;" ::"l"(&own) : "memory");
  data[T] = own;
}

#define FOUR(x) x, x, x, x

KERNEL(print_33_arguments) {
  printf("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d", FOUR(FOUR(1)), FOUR(FOUR(1)), 2);
}

struct Pair {
  int key;
  double value;
};

struct alignas(16) Point {
  float x, y, z;
};

__device__ __noinline__ Pair pair_of(int key) { return {key, key * 0.5}; }

KERNEL(copy_padded_result) { reinterpret_cast<Pair*>(data)[T] = pair_of(T); }

KERNEL(copy_padded_pairs) {
  __shared__ Pair pairs[64];
  Pair* out = reinterpret_cast<Pair*>(data);
  pairs[T].key = T;
  pairs[T].value = 1;
  __syncthreads();
  out[T] = pairs[T ^ 1];
  __syncthreads();
  if (T == 0) out[64] = out[63];
}

__device__ void copy_points(int* data) {
  __shared__ Point points[64];
  points[T].x = points[T].y = points[T].z = T;
  __syncthreads();
  reinterpret_cast<Point*>(data)[T] = points[T ^ 1];
}

KERNEL(copy_padded_points) { copy_points(data); }

KERNEL(compute_with_padding) {
  copy_points(data);
  __syncthreads();
  data[512 + T] = data[4 * (T ^ 1) + 3] + 1;
}

KERNEL(copy_one_unwritten) {
  __shared__ int words[64];
  if (T < 63) words[T] = T;
  __syncthreads();
  data[T] = words[T];
}

KERNEL(reduce_unwritten) {
  __shared__ int words[64];
  if (T < 60) words[T] = T;
  __syncthreads();
  int sum = __reduce_add_sync(~0u, words[T]);
  if (T == 32) data[0] = sum;
}

template <bool checks>
__device__ void claim_place(int* data) {
  __shared__ int count;
  if (T == 0) count = 0;
  __syncthreads();
  int place = count;
  if (place >= 40) return;
  int claimed = atomicAdd(&count, 1);
  data[T] = checks ? claimed : place;
}

KERNEL(guess_then_count) { claim_place<true>(data); }

KERNEL(read_then_count) { claim_place<false>(data); }

KERNEL(raise_flags_for_ever) {
  __threadfence();
  for (size_t i = T;; i += blockDim.x) atomicExch(data + i, 1);
}

KERNEL(touch_pages_for_ever) {
  for (size_t i = T;; i += 16384) {
    data[i] = 1;
    data[i + 1024] = atomicAdd(data + i, 1) + data[i];
  }
}
