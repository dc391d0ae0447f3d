// How operands reach shared memory on Hopper: a ring of stages that tensor copies fill.
#pragma once

#include <cuda.h>

#include "problem.cuh"

namespace hopper {

/** A step along k is this deep, which is also the width of the swizzle. */
constexpr int DEPTH_BYTES = 128;

/** One copy brings a slab: a step of up to this many rows of op(A), or columns of op(B). */
constexpr int SLAB = 64, SLAB_BYTES = SLAB * DEPTH_BYTES;

__device__ inline unsigned sharedAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/** The dynamic shared memory, from where the swizzle's pattern starts. The host adds room for that. */
__device__ inline char* alignedShared() {
  extern __shared__ __align__(16) char shared[];
  return shared + -sharedAddress(shared) % 1024;
}

/** Tells the compiler that a warp agrees on a value, and keeps it from computing that again in loops. */
__device__ inline unsigned uniform(unsigned value) { return __shfl_sync(~0u, value, 0); }

/** Picks a lane. Unlike a test of its number, this lets the compiler know that there is only one. */
__device__ inline bool isElected() {
  int elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xFFFFFFFF; selp.b32 %0, 1, 0, p; }" : "=r"(elected));
  return elected;
}

__device__ inline void syncCluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/** Nothing in global memory is touched before this, so a launch may overlap the one before it. */
__device__ inline void awaitEarlierKernels() {
  asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
}

__device__ inline int elementsPerStep(const MatmulLayout& p) {
  return DEPTH_BYTES / (p.typeA == TF32 ? 4 : p.typeA == F16 || p.typeA == BF16 ? 2 : 1);
}

__device__ inline int stepCount(const MatmulLayout& p) { return (p.k - 1) / elementsPerStep(p) + 1; }

__device__ inline void prefetch(const CUtensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

/** The matrix of A or B that a tile needs. Whatever lies beyond it is read as zero. */
struct Source {
  const CUtensorMap* map;
  bool kContiguous;
  int batch;

  __device__ static Source ofA(const MatmulLayout& p, const CUtensorMap& map, int batch) {
    return {&map, !p.transposeA, p.strideA == 0 ? 0 : batch};
  }

  __device__ static Source ofB(const MatmulLayout& p, const CUtensorMap& map, int batch) {
    return {&map, p.transposeB, p.strideB == 0 ? 0 : batch};
  }

  /** With `toPair`, the slab goes to the same place in both blocks of the cluster. */
  __device__ void copySlab(unsigned to, unsigned barrier, int outer, int k, bool toPair = false) const {
    int x = kContiguous ? k : outer, y = kContiguous ? outer : k;
#define COPY "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
#define OPERANDS "r"(to), "l"(map), "r"(x), "r"(y), "r"(batch), "r"(barrier)
    if (toPair) {
      asm volatile(COPY ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::OPERANDS, "h"(short(3))
                   : "memory");
    } else {
      asm volatile(COPY " [%0], [%1, {%2, %3, %4}], [%5];" ::OPERANDS : "memory");
    }
#undef COPY
#undef OPERANDS
  }
};

/** One thread's place in the ring. Each stage has a barrier that says "full", and one for "empty". */
template <int STAGES, int STAGE_BYTES>
class Ring {
  /** Far more tries than any copy needs. A launch that is wrong then fails, and does not hang. */
  static constexpr int MOST_TRIES = 1 << 24;

  unsigned start, barriers;
  int stage = 0, parity = 0;

  __device__ unsigned empty(int of) const { return barriers + 8 * (STAGES + of); }

  __device__ static void await(unsigned barrier, int parity) {
    int hasEnded;
#pragma unroll 1
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                   : "=r"(hasEnded) : "r"(barrier), "r"(parity) : "memory");
      if (hasEnded) return;
    }
    __trap();
  }

 public:
  static constexpr int BYTES = STAGES * STAGE_BYTES;

  /** The whole block makes one, and then synchronises. A stage is empty after so many releases. */
  __device__ Ring(char* memory, int releases) : start(uniform(sharedAddress(memory))) {
    __shared__ unsigned long long words[2 * STAGES];
    barriers = uniform(sharedAddress(words));
    if (threadIdx.x < 2 * STAGES) {
      asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;"
                   ::"r"(barriers + 8 * threadIdx.x), "r"(threadIdx.x < STAGES ? 1 : releases) : "memory");
    }
  }

  __device__ unsigned address() const { return start + stage * STAGE_BYTES; }
  /** The same address as a descriptor has it: within the block, in units of 16 bytes. */
  __device__ unsigned units() const { return start % (1 << 18) / 16 + stage * (STAGE_BYTES / 16); }
  __device__ unsigned full() const { return barriers + 8 * stage; }
  __device__ void awaitFull() const { await(full(), parity); }

  /** Waits until the stage is empty, and announces the copies that fill it. */
  __device__ void claim() const {
    await(empty(stage), parity ^ 1);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(full()), "n"(STAGE_BYTES) : "memory");
  }

  __device__ void advance() {
    if (++stage == STAGES) stage = 0, parity ^= 1;
  }

  /** A warp is done with the stage before this one. It tells its block, or both of a pair. */
  __device__ void releasePrevious(bool toPair) const {
    unsigned barrier = empty((stage == 0 ? STAGES : stage) - 1), lane = threadIdx.x % 32;
    if (toPair && lane < 2) {
      asm volatile("{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }"
                   ::"r"(barrier), "r"(lane) : "memory");
    } else if (lane == 0) {
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
    }
  }
};

}  // namespace hopper
