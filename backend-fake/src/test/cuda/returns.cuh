// Threads that leave before a barrier, and bugs that look like it. All run as one block of 64 threads.
#define KERNEL(name) extern "C" __global__ void name(int* data, int n)
#define T threadIdx.x

__shared__ int words[64];

// nvcc merges the two stores into one.
KERNEL(store_and_return) {
  if (T >= n) {
    data[T] = -1;
    return;
  }
  words[T] = T;
  __syncthreads();
  data[T] = words[n - 1 - T];
}

KERNEL(return_from_loop) {
  for (int round = 0; round < n; round++) {
    if (T >= n - round) {
      data[T] = round;
      return;
    }
    words[T] = T + round;
    __syncthreads();
    data[T] += words[0];
    __syncthreads();
  }
  data[T + 64] = 7;
}

// nvcc unrolls the loop, and threads with fewer rounds start in another copy of it.
__device__ __forceinline__ void stride(int* data, int end) {
  for (int i = T; i < end; i += 64) {
    words[T] = i;
    __syncthreads();
    data[i] = words[0];
    __syncthreads();
  }
}

KERNEL(lanes_end_a_round_sooner) { stride(data, 5 * 64 + n); }

KERNEL(warps_end_a_round_sooner) { stride(data, n / 8 * 64 + 32); }

// One thread still waits in a round while the rest of its warp are at the next one's barrier.
KERNEL(wait_and_return) {
#pragma unroll 1
  for (int round = 0; round < (T == 3 ? n / 20 : n); round++) {
    __syncthreads();
    if (T == 0) atomicExch(data + 64, round + 1);
    while (T == 3 && atomicAdd(data + 65, 0) <= round) {}
    while (T == 32 && atomicAdd(data + 64, 0) <= round) {}
    if (T == 32) atomicExch(data + 65, round + 1);
    data[T] = round;
  }
}

KERNEL(barrier_in_a_reduction_step) {
  words[T] = T;
  __syncthreads();
#pragma unroll 1
  for (int half = n / 2; half > 0; half /= 2) {
    if (T < half) {
      data[T] += words[T + half];
      __syncthreads();
    }
  }
}

KERNEL(barrier_after_uneven_rounds) {
  stride(data, n / 8 * 64 + 32);
  __syncthreads();
  data[T] = 1;
}

// Optimized, this is the same code as store_and_return.
KERNEL(go_round_and_store) {
  int word = -1;
  if (T < n) {
    words[T] = T;
    __syncthreads();
    word = words[n - 1 - T];
  }
  data[T] = word;
}
