// The epilogue for sums that are words: ints for operands of I8, and else floats.
#pragma once

#include "epilogue.cuh"

namespace hopper {

__device__ inline void add(const MatmulLayout& p, Quad<unsigned>& sums, const Quad<unsigned>& more) {
#pragma unroll
  for (int i = 0; i < 4; i++) {
    unsigned a = sums.at[i], b = more.at[i];
    sums.at[i] = p.typeA == I8 ? a + b : __float_as_uint(__uint_as_float(a) + __uint_as_float(b));
  }
}

__device__ inline Quad<float> asFloats(const MatmulLayout& p, const Quad<unsigned>& words) {
  Quad<float> sums;
#pragma unroll
  for (int i = 0; i < 4; i++) sums.at[i] = p.typeA == I8 ? float(int(words.at[i])) : __uint_as_float(words.at[i]);
  return sums;
}

/**
 * Finishes four columns of C, in every nth row of a range. These kernels have too few warps to hide
 * any latency, so this does as `finish` does for several rows at once, and decides once for them all.
 */
class Columns {
  static constexpr int ROWS = 4;

  const Arguments& x;
  const MatmulLayout& p;
  int batch;
  unsigned column, gap, end;

  template <class Action>
  __device__ void forEachRow(unsigned top, Action action) const {
#pragma unroll
    for (unsigned i = 0; i < ROWS; i++) {
      if (top + i * gap < end) action(i, top + i * gap);
    }
  }

  template <class Action>
  __device__ static void forEachElement(Action action) {
#pragma unroll
    for (int i = 0; i < 4 * ROWS; i++) action(i / 4, i % 4);
  }

  template <class C>
  __device__ Quad<C>& inC(C, unsigned row) const {
    return *reinterpret_cast<Quad<C>*>(static_cast<C*>(x.c) + batch * p.strideC + 1LL * row * p.ldc + column);
  }

  __device__ bool isWholeAndAligned() const {
    size_t bytes = p.typeC == F16 || p.typeC == BF16 ? 2 : 4;
    return column + 4 <= p.n && (p.ldc | p.strideC) % 4 == 0 && size_t(x.c) % (4 * bytes) == 0;
  }

  __device__ void finishFloats(unsigned top, Quad<unsigned> (&words)[ROWS], Quad<float> factors,
                               Quad<float> bias) const {
    Quad<float> v[ROWS], old[ROWS] = {};
    float ofRows[ROWS] = {1, 1, 1, 1}, beta = x.beta;
    if (x.scaleA) forEachRow(top, [&](int i, unsigned row) { ofRows[i] = x.scaleA[p.scalesRows ? row : 0]; });
    if (beta != 0) {
      withTypeOfC<char>(p, [&](auto c) {
        forEachRow(top, [&](int i, unsigned row) {
          auto quad = inC(c, row);
          old[i] = quad.template as<float>();
        });
      });
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++) v[i] = asFloats(p, words[i]);
    forEachElement([&](int i, int j) {
      v[i].at[j] = ofRows[i] * factors.at[j] * v[i].at[j] + (beta * old[i].at[j] + bias.at[j]);
    });
    if (p.activation == RELU) forEachElement([&](int i, int j) { v[i].at[j] = max(v[i].at[j], 0.f); });
    if (p.activation == GELU) forEachElement([&](int i, int j) { v[i].at[j] = gelu(v[i].at[j]); });
    withTypeOfC<char>(p, [&](auto c) {
      forEachRow(top, [&](int i, unsigned row) { inC(c, row) = v[i].template as<decltype(c)>(); });
    });
  }

 public:
  __device__ Columns(const Arguments& x, int batch, unsigned column, unsigned gap, unsigned end)
      : x(x), p(x.layout), batch(batch), column(column), gap(gap), end(min(end, x.layout.m)) {}

  /** Takes a row's sums in so many parts, each from `read(row, part)`, and adds those in order. */
  template <class Read>
  __device__ void finishFrom(unsigned first, unsigned parts, Read read) const {
    if (column >= p.n) return;
    if (!isWholeAndAligned() || (p.typeC == I32 && (x.beta != 0 || p.hasBias || p.activation != NONE))) {
#pragma unroll 1
      for (unsigned row = first; row < end; row += gap) {
        Quad<unsigned> words = read(row, 0);
#pragma unroll 1
        for (unsigned part = 1; part < parts; part++) add(p, words, read(row, part));
        p.typeC == I32 ? finishInts(x, batch, row, column, words.as<int>())
                       : finish<char>(x, batch, row, column, asFloats(p, words));
      }
      return;
    }
    Quad<float> factors, bias = {};
    if (p.hasBias) bias = loadOutput<char, float>(x, x.bias, column, 4);
#pragma unroll
    for (int j = 0; j < 4; j++) factors.at[j] = float(x.alpha) * (x.scaleA ? x.scaleB[p.scalesColumns ? column + j : 0] : 1);
#pragma unroll 1
    for (unsigned top = first; top < end; top += ROWS * gap) {
      Quad<unsigned> words[ROWS] = {};
      forEachRow(top, [&](int i, unsigned row) { words[i] = read(row, 0); });
#pragma unroll 1
      for (unsigned part = 1; part < parts; part++) {
        Quad<unsigned> more[ROWS] = {};
        forEachRow(top, [&](int i, unsigned row) { more[i] = read(row, part); });
#pragma unroll
        for (int i = 0; i < ROWS; i++) add(p, words[i], more[i]);
      }
      if (p.typeC == I32) {
        forEachRow(top, [&](int i, unsigned row) { inC(0u, row) = words[i]; });
      } else {
        finishFloats(top, words, factors, bias);
      }
    }
  }
};

__device__ inline unsigned pack(__half2, float first, float second) {
  unsigned word;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(second), "f"(first));
  return word;
}

__device__ inline unsigned pack(__nv_bfloat162, float first, float second) {
  unsigned word;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(second), "f"(first));
  return word;
}

}  // namespace hopper
