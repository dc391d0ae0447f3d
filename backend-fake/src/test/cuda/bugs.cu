// Kernels with one planted bug each. With `fixed` set, each is the same kernel without its bug.
// All run as 2 blocks of 64 threads with 256 bytes of dynamic shared memory.
// `data` holds 0..127, nothing has written the 128 ints of `fresh`, and `freed` has been freed.
#include <cassert>
#include <cstdlib>

#define PLANTED(name) \
  extern "C" __global__ void name(int* data, int* fresh, unsigned long long freed, int fixed)

#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

extern __shared__ int dynamic[];
__device__ int table[128];
__device__ int counter;
__device__ int latch;

PLANTED(global_read_past_end) { fresh[I] = data[I + !fixed]; }

PLANTED(global_write_past_end) { data[I + !fixed] = 1; }

PLANTED(global_write_before_start) { fresh[(int)I - !fixed] = 1; }

PLANTED(global_atomic_past_end) { atomicAdd(&data[I + !fixed], 1); }

PLANTED(vector_straddles_end) {
  if (I <= 32 - fixed) fresh[I] = reinterpret_cast<int4*>(data)[I].w;
}

PLANTED(null_pointer) { reinterpret_cast<int*>(reinterpret_cast<size_t>(data) * fixed)[I] = 1; }

PLANTED(variable_past_end) { table[I + !fixed] = 1; }

PLANTED(shared_write_past_end) {
  __shared__ int tile[64];
  tile[fixed ? T : T * 64] = T;
  __syncthreads();
  fresh[I] = tile[0];
}

PLANTED(shared_overflows_into_neighbor) {
  __shared__ int first[64], second[64];
  first[T] = second[T] = T;
  __syncthreads();
  fresh[I] = first[T + !fixed] + second[63 - T];
}

PLANTED(dynamic_shared_too_small) {
  dynamic[fixed ? T : 2 * T] = T;
  __syncthreads();
  fresh[I] = dynamic[0];
}

PLANTED(local_past_end) {
  int stack[8];
  for (int i = 0; i < 8; i++) stack[i] = data[i];
  fresh[I] = stack[fixed ? T % 8 : data[I] * 1024];
}

PLANTED(global_misaligned) {
  fresh[I] = *reinterpret_cast<int*>(reinterpret_cast<char*>(data) + (fixed ? 4 : 2));
}

PLANTED(vector_misaligned) {
  int4 four = *reinterpret_cast<int4*>(data + (fixed ? 4 : 1));
  fresh[I] = four.x + four.y + four.z + four.w;
}

PLANTED(shared_misaligned) {
  dynamic[T] = T;
  __syncthreads();
  fresh[I] = *reinterpret_cast<int*>(reinterpret_cast<char*>(dynamic) + (fixed ? 4 : 3));
}

PLANTED(array_used_after_free) { fresh[I] = (fixed ? data : reinterpret_cast<int*>(freed))[I]; }

PLANTED(malloc_past_end) {
  if (I != 0) return;
  volatile int* block = static_cast<int*>(malloc(16 * sizeof(int)));
  block[16 - fixed] = 1;
  free(const_cast<int*>(block));
}

PLANTED(malloc_used_after_free) {
  if (I != 0) return;
  volatile int* block = static_cast<int*>(malloc(16 * sizeof(int)));
  if (!fixed) free(const_cast<int*>(block));
  block[data[0]] = 1;
  if (fixed) free(const_cast<int*>(block));
}

PLANTED(malloc_freed_twice) {
  if (I != 0) return;
  int* volatile block = static_cast<int*>(malloc(16 * sizeof(int)));
  free(block);
  if (!fixed) free(block);
}

PLANTED(global_uninitialized) {
  if (fixed) fresh[I] = 0;
  fresh[I] += data[I];
}

PLANTED(global_half_initialized) {
  if (fixed || T < 32) fresh[I] = 1;
  __syncthreads();
  data[I] = fresh[I ^ 32];
}

PLANTED(atomic_on_uninitialized) {
  if (fixed) fresh[I] = 0;
  atomicAdd(&fresh[I], 1);
}

PLANTED(shared_uninitialized) {
  __shared__ int sums[32];
  if (T < (fixed ? 32 : 2)) sums[T] = T;
  __syncthreads();
  int sum = sums[T % 32];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (T == 0) fresh[blockIdx.x] = sum;
}

PLANTED(local_uninitialized) {
  int stack[8];
  for (int i = 0; i < 7 + fixed; i++) stack[data[i]] = i;
  fresh[I] = stack[T % 8];
}

PLANTED(read_without_barrier) {
  dynamic[T] = 0;
  __syncthreads();
  dynamic[T] = data[I] + 1;
  if (fixed) __syncthreads();
  fresh[I] = dynamic[63 - T];
}

PLANTED(overwrite_without_barrier) {
  int sum = 0;
  for (int round = 1; round <= 2; round++) {
    dynamic[T] = data[I] * round;
    __syncthreads();
    sum += dynamic[63 - T];
    if (fixed) __syncthreads();
  }
  fresh[I] = sum;
}

PLANTED(two_writers) {
  if (T == 0 || (T == 32 && !fixed)) dynamic[0] = T + 1;
  __syncthreads();
  fresh[I] = dynamic[0];
}

PLANTED(shared_sum_without_atomic) {
  if (T == 0) dynamic[0] = 0;
  __syncthreads();
  if (fixed) atomicAdd(dynamic, 1); else dynamic[0] += 1;
  __syncthreads();
  fresh[I] = dynamic[0];
}

PLANTED(histogram_read_too_early) {
  dynamic[T] = 0;
  __syncthreads();
  atomicAdd(&dynamic[63 - T], 1);
  if (fixed) __syncthreads();
  fresh[I] = dynamic[T];
}

PLANTED(histogram_cleared_too_late) {
  dynamic[T] = 7;
  __syncthreads();
  dynamic[T] = 0;
  if (fixed) __syncthreads();
  atomicAdd(&dynamic[63 - T], 1);
  __syncthreads();
  fresh[I] = dynamic[T];
}

PLANTED(neighbor_without_syncwarp) {
  dynamic[T] = data[I] + 1;
  if (fixed) __syncwarp();
  fresh[I] = dynamic[T ^ 1];
}

PLANTED(volatile_reduction_in_lockstep) {
  volatile int* sums = dynamic;
  sums[T] = data[I];
  __syncthreads();
  if (T >= 32) return;
  for (int step = 32; step > 0; step /= 2) {
    int sum = sums[T] + sums[T + step];
    if (fixed) __syncwarp();
    sums[T] = sum;
    if (fixed) __syncwarp();
  }
  if (T == 0) fresh[blockIdx.x] = sums[0];
}

PLANTED(bytes_of_one_word) {
  char* bytes = reinterpret_cast<char*>(dynamic);
  bytes[fixed ? T : T % 63] = T + 1;
  __syncthreads();
  fresh[I] = bytes[T % 63];
}

PLANTED(global_sum_without_atomic) {
  if (T != 0) return;
  if (fixed) atomicAdd(data, 1); else data[0] += 1;
}

PLANTED(stencil_in_place) { (fixed ? fresh : data)[I] = data[I] + data[(I + 64) % 128]; }

PLANTED(block_scope_across_blocks) {
  if (fixed) atomicAdd(data, 1); else atomicAdd_block(data, 1);
}

PLANTED(last_block_without_fence) {
  if (T != 0) return;
  data[blockIdx.x] = 100;
  if (fixed) __threadfence();
  if (atomicInc(reinterpret_cast<unsigned*>(&counter), 1) == 1) fresh[0] = data[0] + data[1];
}

PLANTED(lock_without_fence) {
  if (T != 0) return;
  for (int tries = 0; tries < 100000; tries++) {
    if (atomicCAS(&latch, 0, 1) == 0) {
      data[0] += 1;
      if (fixed) __threadfence();
      atomicExch(&latch, 0);
      return;
    }
  }
}

PLANTED(barrier_in_both_branches) {
  if (fixed || T % 2 == 0) {
    asm volatile("bar.sync 0; // even" ::: "memory");
    fresh[I] = 1;
  } else {
    data[I] = 2;
    asm volatile("bar.sync 0; // odd" ::: "memory");
  }
}

PLANTED(barrier_skipped_by_a_warp) {
  if (fixed || T < 32) __syncthreads();
  fresh[I] = 1;
  __syncthreads();
}

PLANTED(barrier_skipped_by_lanes) {
  if (fixed || T % 32 < 16) __syncthreads();
  fresh[I] = 1;
}

PLANTED(mask_leaves_out_a_lane) {
  if (T % 32 <= 16) __syncwarp(fixed ? 0x1FFFF : 0xFFFF);
  fresh[I] = 1;
}

PLANTED(failed_assert) { assert(data[I] < 127 + fixed); }
