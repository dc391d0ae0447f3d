// A product on the tensor cores of sm_80 and later. Each of four warps has a quarter of the tile.
#pragma once

#include "epilogue.cuh"
#include "float8.cuh"
#include "tensor_panel.cuh"

namespace tensor {

constexpr int THREADS = 128, SHARED_BYTES = 48 << 10;

#define MMA(SHAPE, TYPE)                                                          \
  asm("mma.sync.aligned." SHAPE ".row.col.f32." TYPE "." TYPE ".f32 "             \
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                     \
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])                    \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

__device__ inline void mma(__half, float* sum, const unsigned* a, const unsigned* b) {
  MMA("m16n8k16", "f16");
}

__device__ inline void mma(__nv_bfloat16, float* sum, const unsigned* a, const unsigned* b) {
  MMA("m16n8k16", "bf16");
}

__device__ inline void mma(float, float* sum, const unsigned* a, const unsigned* b) {
  MMA("m16n8k8", "tf32");
}

__device__ inline void mma(signed char, int* sum, const unsigned* a, const unsigned* b) {
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

/** A warp's part of the tile is N fragments of 16 down and across. */
template <int N>
struct Fragments {
  unsigned a[N][4], b[N][4];
};

template <class T, class Sum, int N>
__device__ void accumulate(T, const MatmulLayout&, Sum (&sums)[N][2 * N][4], Fragments<N>& f) {
  if constexpr (sizeof(T) == 4) {
    // Left to itself the hardware truncates, which would bias every sum.
#pragma unroll
    for (int i = 0; i < 4 * N; i++) {
      asm("cvt.rna.tf32.f32 %0, %0;" : "+r"(f.a[i / 4][i % 4]));
      asm("cvt.rna.tf32.f32 %0, %0;" : "+r"(f.b[i / 4][i % 4]));
    }
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
#pragma unroll
    for (int j = 0; j < 2 * N; j++) mma(T{}, sums[i][j], f.a[i], f.b[j / 2] + j % 2 * 2);
  }
}

/** Multiplies the odd steps as halves, then the even ones: the order along k does not matter. */
template <int N>
__device__ void accumulate(Float8, const MatmulLayout& p, float (&sums)[N][2 * N][4], Fragments<N>& f) {
#pragma unroll 1
  for (int shift = 0; shift <= 8; shift += 8) {
    Fragments<N> halves;
#pragma unroll
    for (int i = 0; i < 4 * N; i++) {
      halves.a[i / 4][i % 4] = upperBytesAsHalves(f.a[i / 4][i % 4] << shift, p.typeA);
      halves.b[i / 4][i % 4] = upperBytesAsHalves(f.b[i / 4][i % 4] << shift, p.typeB);
    }
    accumulate(__half{}, p, sums, halves);
  }
}

/** Writes a warp's sums 16 rows at a time, through shared memory so that stores are whole lines. */
template <class T, class Sum, int N>
__device__ void finishWarp(const Arguments& x, Sum (&sums)[N][2 * N][4], char* shared, int batch,
                           unsigned top, unsigned left) {
  struct alignas(8) Pair {
    Sum first, second;
  };
  using Slab = Sum[16][16 * N + 8];
  Slab& slab = reinterpret_cast<Slab*>(shared)[threadIdx.x / 32];
  unsigned lane = threadIdx.x % 32;
#pragma unroll 1
  for (unsigned i = 0; i < N; i++) {
#pragma unroll
    for (int j = 0; j < 2 * N; j++) {
#pragma unroll
      for (int lower = 0; lower < 2; lower++) {
        *reinterpret_cast<Pair*>(&slab[lane / 4 + lower * 8][j * 8 + lane % 4 * 2]) = {
            sums[0][j][2 * lower], sums[0][j][2 * lower + 1]};
      }
      // Registers cannot be indexed, so the next rows move up.
#pragma unroll
      for (int e = 0; e < 4 * (N - 1); e++) sums[e / 4][j][e % 4] = sums[e / 4 + 1][j][e % 4];
    }
    __syncwarp();
#pragma unroll 1
    for (unsigned row = lane / (4 * N), column = lane % (4 * N) * 4; row < 16; row += 8 / N) {
      Quad<Sum> quad = *reinterpret_cast<Quad<Sum>*>(&slab[row][column]);
      if constexpr (sizeof(T) == 1) {
#pragma unroll
        for (Sum& sum : quad.at) sum *= Sum(widenedFactor(x.layout.typeA) * widenedFactor(x.layout.typeB));
      }
      finish<T>(x, batch, top + 16 * i + row, left + column, quad);
    }
    __syncwarp();
  }
}

/** Needs SHARED_BYTES of dynamic shared memory. The smaller the tile, the more panels fit. */
template <class T, class Sum, int SIDE>
__device__ void multiply(const Arguments& x) {
  using Shape = Panel<T, SIDE>;
  constexpr int N = SIDE / 32, DEPTH = Shape::DEPTH;
  constexpr int STAGE_BYTES = 2 * Shape::BYTES, STAGES = SHARED_BYTES / STAGE_BYTES;
  extern __shared__ __align__(128) char shared[];

  Tile<SIDE> tile(x.layout);
  Operand<T> a = tile.template ofA<T>(x), b = tile.template ofB<T>(x);
  unsigned warp = threadIdx.x / 32, top = warp % 2 * (SIDE / 2), left = warp / 2 * (SIDE / 2);
  PanelCopy<T, SIDE, THREADS> copyA(a), copyB(b);
  FragmentReader<T, SIDE, true> readerA(a.kContiguous, top);
  FragmentReader<T, SIDE, false> readerB(b.kContiguous, left);

  auto startCopies = [&](int stage, int kLeft) {
    copyA.start(shared + stage * STAGE_BYTES, kLeft);
    copyB.start(shared + stage * STAGE_BYTES + Shape::BYTES, kLeft);
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  auto awaitOldestCopies = [] {
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    __syncthreads();
  };
  auto read = [&](Fragments<N>& fragments, int stage, int half) {
    readerA.read(fragments.a, shared + stage * STAGE_BYTES, half);
    readerB.read(fragments.b, shared + stage * STAGE_BYTES + Shape::BYTES, half);
  };

#pragma unroll 1
  for (int stage = 0; stage < STAGES - 1; stage++) startCopies(stage, x.layout.k - stage * DEPTH);
  awaitOldestCopies();

  // One half of a panel is multiplied while the next is on its way to registers.
  Sum sums[N][2 * N][4] = {};
  Fragments<N> first, second;
  if (x.layout.k > 0) read(first, 0, 0);
  for (int kLeft = x.layout.k, stage = 0, spare = STAGES - 1; kLeft > 0; kLeft -= DEPTH) {
    read(second, stage, 1);
    startCopies(spare, kLeft - (STAGES - 1) * DEPTH);
    accumulate(T{}, x.layout, sums, first);
    awaitOldestCopies();
    spare = stage;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
    if (kLeft > DEPTH) read(first, stage, 0);
    accumulate(T{}, x.layout, sums, second);
  }
  finishWarp<T>(x, sums, shared, tile.batch, tile.row + top, tile.column + left);
}

}  // namespace tensor
