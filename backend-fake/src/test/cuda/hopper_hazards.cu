// Pairs of kernels: one that a GPU may get wrong, and its nearest sound neighbour. Each is two
// blocks of 128 threads, on an array whose elements hold their own indexes.
#include "hopper.cuh"

#define PAIR(name, CLUSTER)                                                                              \
  template <bool SOUND> INLINE void name(int* data);                                                     \
  extern "C" __global__ void __cluster_dims__(CLUSTER) name##_wrong(int* data) { name<false>(data); }    \
  extern "C" __global__ void __cluster_dims__(CLUSTER) name##_sound(int* data) { name<true>(data); }     \
  template <bool SOUND> INLINE void name(int* data)

#define OUT (data + 2048 + 128 * blockIdx.x)
#define STAGE __shared__ alignas(128) int stage[128]; __shared__ Barrier full; init(full, 1)

INLINE void fetch(int* stage, const int* from, Barrier& full) {
  if (T == 0) { expect(full, 512); load(stage, from, 512, full); }
}

// Bulk copies.

PAIR(read_before_landing, 1) {
  STAGE;
  fetch(stage, data, full);
  if (SOUND) await(full, 0); else __syncthreads();
  OUT[T] = stage[T];
  await(full, 0);
}

PAIR(stale_parity, 1) {
  STAGE;
  for (int round = 0; round < 2; round++) {
    fetch(stage, data + 128 * round, full);
    await(full, SOUND ? round : 0);
    OUT[T] += stage[T];
    __syncthreads();
  }
  await(full, 1);
}

PAIR(refill_under_readers, 1) {
  STAGE;
  for (int round = 0; round < 2; round++) {
    fetch(stage, data + 128 * round, full);
    await(full, round);
    OUT[T] += stage[T];
    if (SOUND) __syncthreads();
  }
}

PAIR(too_few_bytes_expected, 1) {
  STAGE;
  if (T == 0) { expect(full, SOUND ? 512 : 256); load(stage, data, 512, full); }
  await(full, 0);
  OUT[T] = stage[T];
}

PAIR(too_many_bytes_expected, 1) {
  STAGE;
  if (T == 0) { expect(full, SOUND ? 512 : 1024); load(stage, data, 512, full); }
  await(full, 0);
}

PAIR(store_without_fence, 1) {
  STAGE;
  stage[T] = T;
  if (SOUND) fence_proxy();
  __syncthreads();
  if (T == 0) { store(OUT, stage, 512); await_stores(); }
}

PAIR(store_without_barrier, 1) {
  STAGE;
  stage[T] = T;
  fence_proxy();
  if (SOUND) __syncthreads();
  if (T == 127) { store(OUT, stage, 512); await_stores(); }
}

PAIR(write_under_store, 1) {
  __shared__ alignas(128) int stages[2][128];
  for (int round = 0; round < 4; round++) {
    if (T == 0) await_sources<SOUND ? 1 : 2>();
    __syncthreads();
    stages[round % 2][T] = T + round;
    fence_proxy();
    __syncthreads();
    if (T == 0) store(OUT + 256 * round, stages[round % 2], 512);
  }
  if (T == 0) await_stores();
}

PAIR(read_of_unfinished_store, 1) {
  STAGE;
  stage[T] = T;
  fence_proxy();
  __syncthreads();
  if (T == 0) { store(OUT, stage, 512); if (SOUND) await_stores(); else await_sources(); }
  __syncthreads();
  OUT[256 + T] = OUT[T];
}

PAIR(exit_under_store, 1) {
  STAGE;
  stage[T] = T;
  fence_proxy();
  __syncthreads();
  if (T == 0) { store(OUT, stage, 512); if (SOUND) await_sources(); }
}

PAIR(store_of_unwritten, 1) {
  STAGE;
  if (SOUND || T < 100) stage[T] = T;
  fence_proxy();
  __syncthreads();
  if (T == 0) { store(OUT, stage, 512); await_stores(); }
}

__device__ CUtensorMap maps[4];

PAIR(map_without_fence, 1) {
  STAGE;
  CUtensorMap* map = maps + 2 * SOUND + blockIdx.x;
  if (T < 32) build_map(map, data, 32, 8, 0);
  if (T == 0) { if (SOUND) acquire_map(map); expect(full, 256); load_tile(stage, map, 0, 0, full); }
  await(full, 0);
  OUT[T] = stage[T % 64];
}

// Products.

#define OPERANDS STAGE; int sums[4] = {}, a[4] = {data[T], data[T + 1], data[T + 2], data[T + 3]}
#define FILLED OPERANDS; fetch(stage, data, full); await(full, 0)
#define FINISH await_products(sums); OUT[T] = sums[0] + sums[1] + sums[2] + sums[3]

PAIR(product_without_fence, 1) {
  OPERANDS;
  stage[T] = T;
  if (SOUND) fence_proxy();
  __syncthreads();
  multiply(sums, a, stage);
  FINISH;
}

// A product starts when all four warps have issued it, so it needs no barrier for what they wrote.
PAIR(product_before_own_copy, 1) {
  OPERANDS;
  ASM("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(stage + (127 - T))), "l"(data + T));
  if (SOUND) ASM("cp.async.wait_all;" ::);
  multiply(sums, a, stage);
  ASM("cp.async.wait_all;" ::);
  FINISH;
}

// A fence is owed only for bytes that no copy has overwritten since.
PAIR(product_of_partly_refilled, 1) {
  OPERANDS;
  stage[T] = T;
  __syncthreads();
  if (T == 0) { expect(full, SOUND ? 512 : 16); load(stage, data, SOUND ? 512 : 16, full); }
  await(full, 0);
  multiply(sums, a, stage);
  FINISH;
}

PAIR(sum_read_in_flight, 1) {
  FILLED;
  multiply(sums, a, stage);
  await_products<SOUND ? 0 : 1>(sums);
  OUT[256 + T] = sums[0];
  FINISH;
}

PAIR(factor_written_in_flight, 1) {
  FILLED;
#pragma unroll 1
  for (int round = 0; round < data[2]; round++) {
    multiply(sums, a, stage);
    if (SOUND) await_products(sums);
    ASM("add.s32 %0, %0, 1;" : "+r"(a[0]) :);
  }
  FINISH;
}

PAIR(operand_written_in_flight, 1) {
  FILLED;
  multiply(sums, a, stage);
  if (SOUND) await_products(sums);
  __syncthreads();
  stage[T] = -1;
  FINISH;
  OUT[256 + T] = stage[T];
}

PAIR(product_of_unwritten, 1) {
  OPERANDS;
  // The last column of B is left out, and the sound kernel drops its sums.
  if (T % 32 < 28) stage[T] = T;
  fence_proxy();
  __syncthreads();
  multiply(sums, a, stage);
  await_products(sums);
  OUT[T] = sums[0] + (SOUND && T % 4 == 3 ? 0 : sums[1]);
}

// Clusters.

PAIR(race_between_blocks, 2) {
  STAGE;
  sync_cluster();
  stage[T] = T + rank();
  if (SOUND) sync_cluster(); else __syncthreads();
  OUT[T] = peer(stage, rank() ^ 1)[T];
  sync_cluster();
}

PAIR(relaxed_cluster_barrier, 2) {
  STAGE;
  stage[T] = T + rank();
  if (SOUND) ASM("fence.acq_rel.cluster;" ::);
  ASM("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::);
  OUT[T] = peer(stage, rank() ^ 1)[T];
  ASM("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::);
}

PAIR(peer_may_have_exited, 2) {
  STAGE;
  stage[T] = T + rank();
  sync_cluster();
  OUT[T] = peer(stage, rank() ^ 1)[T];
  if (SOUND) sync_cluster();
}

PAIR(peer_may_not_have_started, 2) {
  STAGE;
  if (SOUND) sync_cluster();
  peer(stage, rank() ^ 1)[T] = T;
  sync_cluster();
  OUT[T] = stage[T];
}

// A pipeline whose blocks each fetch half of a stage for both. A stage is free once both have used it.
template <bool WAITS_FOR_PRODUCT, bool WAITS_FOR_PEER> INLINE void pipeline(int* data) {
  __shared__ alignas(128) int stages[2][64];
  __shared__ Barrier full[2], empty[2];
  for (int i = 0; i < 2; i++) { init(full[i], 1); init(empty[i], WAITS_FOR_PEER ? 2 : 1); }
  sync_cluster();
  int sums[4] = {}, a[4] = {data[T], data[T + 1], data[T + 2], data[T + 3]};
#pragma unroll 1
  for (int round = -1; round < data[6]; round++) {
    int next = round + 1;
    if (T == 0 && next < data[6]) {
      await(empty[next % 2], (next / 2 + 1) % 2);
      expect(full[next % 2], 256);
      multicast(stages[next % 2] + 32 * rank(), data + 64 * next + 32 * rank(), 128, full[next % 2], 0b11);
    }
    __syncwarp();
    if (round < 0) continue;
    await(full[round % 2], round / 2 % 2);
    multiply(sums, a, stages[round % 2]);
    await_products<WAITS_FOR_PRODUCT ? 0 : 1>(sums);
    if (T < 2 && (WAITS_FOR_PEER || T == rank())) arrive_in(T, empty[round % 2]);
  }
  FINISH;
  sync_cluster();
}

PAIR(stage_freed_under_product, 2) { pipeline<SOUND, true>(data); }
PAIR(stage_freed_without_peer, 2) { pipeline<true, SOUND>(data); }

// Dependent launches. Each reads from[T] and writes to[T], and waits and lets the next start where it is told to.

enum Order { WAITS_FIRST, WAITS_LATE, NEVER_WAITS, STARTS_NEXT_FIRST };

extern "C" __global__ void relay(const int* from, int* to, int order) {
  if (order == STARTS_NEXT_FIRST) cudaTriggerProgrammaticLaunchCompletion();
  // One thread's wait serves its block.
  if ((order == WAITS_FIRST || order == STARTS_NEXT_FIRST) && T == 0) cudaGridDependencySynchronize();
  __syncthreads();
  int value = from[T];
  if (order == WAITS_LATE) cudaGridDependencySynchronize();
  to[T] = value + 1;
}
