// Hopper's asynchronous instructions, under short names.
#pragma once
#include <cooperative_groups.h>
#include <cuda.h>

#define T threadIdx.x
#define ASM(...) asm volatile(__VA_ARGS__ : "memory")
#define INLINE __device__ __forceinline__

using Barrier = unsigned long long;

INLINE unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }
INLINE unsigned rank() { return cooperative_groups::this_cluster().block_rank(); }
INLINE void sync_cluster() { cooperative_groups::this_cluster().sync(); }
INLINE void fence_proxy() { ASM("fence.proxy.async;" ::); }

INLINE unsigned in_peer(const void* shared, unsigned rank) {
  unsigned mapped;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(mapped) : "r"(at(shared)), "r"(rank));
  return mapped;
}

template <class V> INLINE V* peer(V* shared, unsigned rank) {
  return cooperative_groups::this_cluster().map_shared_rank(shared, rank);
}

// The whole block calls it.
INLINE void init(Barrier& barrier, int arrivals) {
  if (T == 0) ASM("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async;" ::"r"(at(&barrier)), "r"(arrivals));
  __syncthreads();
}

INLINE void arrive(Barrier& barrier) { ASM("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(&barrier))); }

INLINE void arrive_in(unsigned rank, Barrier& barrier) {
  ASM("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(in_peer(&barrier, rank)));
}

INLINE void expect(Barrier& barrier, int bytes) {
  ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(&barrier)), "r"(bytes));
}

INLINE void await(Barrier& barrier, int parity) {
  int hasEnded = 0;
#pragma unroll 1
  for (int round = 0; round < 20000 && !hasEnded; round++) {
    ASM("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
        : "=r"(hasEnded) : "r"(at(&barrier)), "r"(parity));
  }
}

INLINE void load(void* to, const void* from, int bytes, Barrier& barrier) {
  ASM("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      ::"r"(at(to)), "l"(from), "r"(bytes), "r"(at(&barrier)));
}

INLINE void multicast(void* to, const void* from, int bytes, Barrier& barrier, short ranks) {
  ASM("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], %4;"
      ::"r"(at(to)), "l"(from), "r"(bytes), "r"(at(&barrier)), "h"(ranks));
}

INLINE void load_tile(void* to, const void* map, int x, int y, Barrier& barrier) {
  ASM("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
      ::"r"(at(to)), "l"(map), "r"(x), "r"(y), "r"(at(&barrier)));
}

INLINE void store(void* to, const void* from, int bytes) {
  ASM("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;"
      ::"l"(to), "r"(at(from)), "r"(bytes));
}

template <int LEFT = 0> INLINE void await_sources() { ASM("cp.async.bulk.wait_group.read %0;" ::"n"(LEFT)); }
INLINE void await_stores() { ASM("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::); }

// Adds 64 x 32 bytes in registers, times the 32 x 8 bytes at b, to the sums. It commits them.
INLINE void multiply(int (&sums)[4], const int (&a)[4], const void* b) {
  ASM("wgmma.fence.sync.aligned;"
      "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1;"
      "wgmma.commit_group.sync.aligned;"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"((at(b) >> 4 & 0x3FFF) | 8ull << 16 | 16ull << 32));
}

template <int LEFT = 0> INLINE void await_products(int (&sums)[4]) {
  ASM("wgmma.wait_group.sync.aligned %4;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "n"(LEFT));
}

// One warp builds the map of a matrix of ints, with boxes of 16 x 4, in global memory.
INLINE void build_map(void* map, const void* matrix, int columns, int rows, int swizzle) {
  __shared__ alignas(128) int draft[32];
  draft[T] = 0;
  __syncwarp();
#define REPLACE(FIELD, ...) ASM("tensormap.replace.tile." FIELD ";" ::"l"((long long)at(draft)), __VA_ARGS__)
#define B32 ".shared::cta.b1024.b32 [%0], "
  if (T == 0) {
    REPLACE("global_address.shared::cta.b1024.b64 [%0], %1", "l"(matrix));
    REPLACE("global_stride.shared::cta.b1024.b64 [%0], 0, %1", "l"(128ll));
    REPLACE("rank" B32 "%1", "r"(1));
    REPLACE("box_dim" B32 "0, %1", "r"(16));
    REPLACE("box_dim" B32 "1, %1", "r"(4));
    REPLACE("global_dim" B32 "0, %1", "r"(columns));
    REPLACE("global_dim" B32 "1, %1", "r"(rows));
    REPLACE("element_stride" B32 "0, %1", "r"(1));
    REPLACE("element_stride" B32 "1, %1", "r"(1));
    REPLACE("elemtype" B32 "%1", "n"(7));
    REPLACE("interleave_layout" B32 "%1", "n"(0));
    if (swizzle) REPLACE("swizzle_mode" B32 "%1", "n"(2));
    if (swizzle) REPLACE("fill_mode" B32 "%1", "n"(1));
  }
  __syncwarp();
  ASM("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
      ::"l"(map), "l"((long long)at(draft)));
}

INLINE void acquire_map(const void* map) { ASM("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map)); }
