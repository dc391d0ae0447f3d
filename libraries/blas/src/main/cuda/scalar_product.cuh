// A product by ordinary multiply-adds: 256 threads, each with 8 x 8 of a tile of 128 x 128.
#pragma once

#include "epilogue.cuh"
#include "float8.cuh"

namespace scalar {

constexpr int THREADS = 256, SIDE = 128, DEPTH = 8;

/** DEPTH steps of an operand, outer index last. The spare quad keeps stores off one bank. */
template <class Sum>
struct Panel {
  Quad<Sum> steps[DEPTH][SIDE / 4 + 1];
};

/** Moves this thread's quad of each panel to shared memory, by way of registers. */
template <class T, class Sum>
class PanelCopy {
  const T* next;
  long long advance;
  int k, outer, outerLeft, type;
  bool kContiguous, aligned;
  Quad<T> held;

 public:
  __device__ explicit PanelCopy(const Operand<T>& from) : type(from.type), kContiguous(from.kContiguous) {
    unsigned t = threadIdx.x;
    k = kContiguous ? t % 2 * 4 : t / 32;
    outer = kContiguous ? t / 2 : t % 32 * 4;
    outerLeft = from.outerLeft - outer;
    next = from.origin + (kContiguous ? 1LL * outer * from.ld + k : 1LL * k * from.ld + outer);
    advance = kContiguous ? DEPTH : 1LL * DEPTH * from.ld;
    aligned = isWholeQuad(next, kContiguous && outerLeft > 0 ? 4 : outerLeft);
  }

  __device__ void fetch(int kLeft) {
    if (aligned && kLeft >= DEPTH) {
      held = *reinterpret_cast<const Quad<T>*>(next);
    } else {
      bool inside = outerLeft > 0 && k < kLeft;
      held = loadQuad(next, !inside ? 0 : kContiguous ? kLeft - k : outerLeft);
    }
    next += advance;
  }

  __device__ void storeIn(Panel<Sum>& panel) const {
    Quad<Sum> quad = widen<Sum>(held, type);
    if (kContiguous) {
#pragma unroll
      for (int i = 0; i < 4; i++) panel.steps[k + i][outer / 4].at[outer % 4] = quad.at[i];
    } else {
      panel.steps[k][outer / 4] = quad;
    }
  }
};

/** UNROLL trades the size of the PTX against speed. */
template <class T, class Sum, int UNROLL>
__device__ void multiply(const Arguments& x) {
  __shared__ Panel<Sum> panelsA[2], panelsB[2];
  Tile<SIDE> tile(x.layout);
  PanelCopy<T, Sum> copyA(tile.ofA<T>(x)), copyB(tile.ofB<T>(x));

  // A thread has two quads of rows and two of columns, and a warp 32 x 64 elements.
  constexpr int NEXT_DOWN = 4, NEXT_ACROSS = 8;
  unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  unsigned down = warp / 2 * 8 + lane / 16 * 2 + lane % 2, across = warp % 2 * 16 + lane / 2 % 8;
  Quad<Sum> sums[8][2] = {};

  copyA.fetch(x.layout.k);
  copyB.fetch(x.layout.k);
  for (int kLeft = x.layout.k, side = 0; kLeft > 0; kLeft -= DEPTH, side ^= 1) {
    copyA.storeIn(panelsA[side]);
    copyB.storeIn(panelsB[side]);
    copyA.fetch(kLeft - DEPTH);
    copyB.fetch(kLeft - DEPTH);
    __syncthreads();
#pragma unroll UNROLL
    for (int k = 0; k < DEPTH; k++) {
      const Quad<Sum>*stepA = panelsA[side].steps[k], *stepB = panelsB[side].steps[k];
      Quad<Sum> a[2] = {stepA[down], stepA[down + NEXT_DOWN]};
      Quad<Sum> b[2] = {stepB[across], stepB[across + NEXT_ACROSS]};
#pragma unroll
      for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) sums[i][j / 4].at[j % 4] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
      }
    }
  }

  // Registers cannot be indexed, so each row moves up in turn. Unrolling would triple the code.
#pragma unroll 1
  for (unsigned i = 0; i < 8; i++) {
    unsigned row = tile.row + (down + i / 4 * NEXT_DOWN) * 4 + i % 4;
#pragma unroll 1
    for (unsigned j = 0; j < 2; j++) {
      finish<T>(x, tile.batch, row, tile.column + (across + j * NEXT_ACROSS) * 4, sums[0][0]);
      sums[0][0] = sums[0][1];
    }
#pragma unroll
    for (int up = 0; up < 7; up++) sums[up][0] = sums[up + 1][0], sums[up][1] = sums[up + 1][1];
  }
}

}  // namespace scalar
