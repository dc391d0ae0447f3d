// Pairs of kernels: one that a GPU may get wrong, and its nearest sound neighbour. Each is one
// block of 64 threads, on an array whose elements hold their own indexes.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#define T threadIdx.x
#define LANE (T % 32)
#define PAIR(name)                                                              \
  template <bool SOUND> __device__ __forceinline__ void name(int* data);        \
  extern "C" __global__ void name##_wrong(int* data) { name<false>(data); }     \
  extern "C" __global__ void name##_sound(int* data) { name<true>(data); }      \
  template <bool SOUND> __device__ __forceinline__ void name(int* data)

// Collectives order nothing.

#define EXCHANGE_ACROSS(name, collective) \
  PAIR(name) {                            \
    __shared__ int slots[64];             \
    slots[T] = data[T];                   \
    int result = collective;              \
    if (SOUND) __syncwarp();              \
    data[T] = slots[T ^ 1] + result;      \
  }

EXCHANGE_ACROSS(across_shuffle, __shfl_sync(~0u, T, 3))
EXCHANGE_ACROSS(across_vote, __any_sync(~0u, T == 3))
EXCHANGE_ACROSS(across_match, __match_any_sync(~0u, T / 4))
EXCHANGE_ACROSS(across_reduction, __reduce_max_sync(~0u, T))

// Fences and flags. The first warp hands data[0] to the second through data[512].

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
constexpr int RAISED = -1;

__device__ void await_acquiring(int& flag) {
  for (int i = 0; i < 1000000 && Flag(flag).load(cuda::memory_order_acquire) != RAISED; i++) {}
}

PAIR(relaxed_reader) {
  if (T == 0) {
    data[0] = 7;
    Flag(data[512]).store(RAISED, cuda::memory_order_release);
  } else if (T == 32) {
    for (int i = 0; i < 1000000 && Flag(data[512]).load(cuda::memory_order_relaxed) != RAISED; i++) {}
    if (SOUND) cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    data[1] = data[0];
  }
}

PAIR(release_of_another_flag) {
  if (T == 0) {
    data[0] = 7;
    Flag(data[513]).store(RAISED, cuda::memory_order_release);
    Flag(data[512]).store(RAISED, SOUND ? cuda::memory_order_release : cuda::memory_order_relaxed);
  } else if (T == 32) {
    await_acquiring(data[512]);
    data[1] = data[0];
  }
}

PAIR(fence_of_another_lane) {
  if (T < 32) {
    data[T] = 100;
    __threadfence();
    if (SOUND) __syncwarp();
    if (T == 0) atomicExch(data + 512, RAISED);
  } else if (T == 32) {
    await_acquiring(data[512]);
    data[64] = data[5];
  }
}

PAIR(arrival_without_wait) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int slots[64];
  if (T == 0) init(&barrier, 64);
  __syncthreads();
  slots[T] = data[T];
  auto token = barrier.arrive();
  if (SOUND) barrier.wait(cuda::std::move(token));
  if (T == 31 || T == 63) data[T] = slots[T - 1];
}

// Asynchronous copies.

PAIR(write_under_copy) {
  __shared__ int staged[64];
  __pipeline_memcpy_async(staged + T, data + T, 4);
  __pipeline_commit();
  if (SOUND) __pipeline_wait_prior(0);
  staged[T] = -1;
  __pipeline_wait_prior(0);
  data[T + 64] = staged[T];
}

PAIR(write_to_source_of_copy) {
  __shared__ int staged[64];
  __pipeline_memcpy_async(staged + T, data + T, 4);
  __pipeline_commit();
  if (SOUND) __pipeline_wait_prior(0);
  data[T] = -1;
  __pipeline_wait_prior(0);
  data[T + 64] = staged[T];
}

PAIR(two_copies_to_one_place) {
  __shared__ int staged[64];
  __pipeline_memcpy_async(staged + T, data + T, 4);
  __pipeline_memcpy_async(staged + T, data + T + (SOUND ? 0 : 64), 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  data[T + 128] = staged[T];
}

#define TRACKED_COPY(name, use)                                                    \
  PAIR(name) {                                                                     \
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;                    \
    __shared__ int staged[64];                                                     \
    if (T == 0) init(&barrier, 64);                                                \
    __syncthreads();                                                               \
    cuda::memcpy_async(staged + T, data + T, cuda::aligned_size_t<4>(4), barrier); \
    if (!SOUND) use;                                                               \
    barrier.arrive_and_wait();                                                     \
    if (SOUND) use;                                                                \
    __syncthreads();                                                               \
    data[T + 128] = staged[63 - T];                                                \
  }

TRACKED_COPY(write_under_tracked_copy, staged[T] = -1)
TRACKED_COPY(read_before_tracked_copy, data[T + 64] = staged[T])

// Absent lanes.

PAIR(shuffle_from_exited) {
  if (LANE >= 24) return;
  int next = __shfl_down_sync(0xffffff, data[T], 1);
  if (!SOUND || LANE < 23) data[T + 64] = next;
}

PAIR(shuffle_from_outside_mask) {
  unsigned half = LANE < 16 ? 0xffff : 0xffff0000;
  data[T + 64] = __shfl_xor_sync(half, data[T], SOUND ? 8 : 16);
}

PAIR(absent_value_through_shared) {
  __shared__ int parked[64];
  if (LANE < 8) parked[T] = __shfl_down_sync(0xff, data[T], 4);
  __syncthreads();
  if (T == 40) data[64] = parked[SOUND ? 3 : 4];
}

// Undefined bits. Only the first 16 of 64 slots are written.

#define FROM_UNWRITTEN(name, wrong, sound)   \
  PAIR(name) {                               \
    __shared__ int slots[64];                \
    if (T < 16) slots[T] = data[T];          \
    __syncthreads();                         \
    int value = slots[T];                    \
    [[maybe_unused]] bool valid = T < 16;    \
    data[T + 512] = SOUND ? sound : wrong;   \
  }

FROM_UNWRITTEN(masked, value & data[255], value & data[valid ? 255 : 0])
FROM_UNWRITTEN(flags_added, value | data[4], value | ~data[valid ? 4 : 0])
FROM_UNWRITTEN(multiplied, value * data[valid ? 3 : 2], value * data[valid ? 3 : 0])
FROM_UNWRITTEN(voted, __ballot_sync(~0u, value > 3), __ballot_sync(~0u, value > 3) & (T < 32 ? data[255] : 0))
FROM_UNWRITTEN(compared, (value & data[15]) > data[7], (value & data[15]) > data[16])

PAIR(byte_of_a_word) {
  __shared__ __align__(4) unsigned char bytes[256];
  bytes[4 * T] = data[T];
  __syncthreads();
  unsigned word = reinterpret_cast<volatile unsigned*>(bytes)[T];
  data[T + 64] = (word >> data[SOUND ? 0 : 8] & data[255]) + 1;
}

PAIR(ragged_matrix) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half a[16][16], b[16][16];
  __shared__ __align__(32) float product[16][16];
  if (T >= 32) return;
  for (int i = T; i < 256; i += 32) {
    if (i / 16 < 11) a[i / 16][i % 16] = __int2half_rn(data[i]);
    if (i % 16 < 5) b[i / 16][i % 16] = __int2half_rn(data[1]);
  }
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  load_matrix_sync(left, a[0], 16);
  load_matrix_sync(right, b[0], 16);
  mma_sync(sums, left, right, sums);
  store_matrix_sync(product[0], sums, 16, mem_row_major);
  __syncwarp();
  if (T < 11) data[T + 256] = product[T][SOUND ? 4 : 5];
}

// The read-only cache.

PAIR(cached_read_after_write) {
  data[T] = -1;
  __syncthreads();
  data[T + 64] = __ldg(data + 63 - T + (SOUND ? 128 : 0));
}

PAIR(cached_read_before_atomic) {
  int seen = __ldg(data + (SOUND ? 1 : 0));
  __syncthreads();
  atomicAdd(data, seen + 1);
}
