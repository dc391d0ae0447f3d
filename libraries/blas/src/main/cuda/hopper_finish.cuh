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

__device__ inline void finishWords(const Arguments& x, int batch, unsigned row, unsigned column,
                                   Quad<unsigned> words) {
  if (x.layout.typeC == I32) return finishInts(x, batch, row, column, words.as<int>());
  Quad<float> sums;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    sums.at[i] = x.layout.typeA == I8 ? float(int(words.at[i])) : __uint_as_float(words.at[i]);
  }
  finish<char>(x, batch, row, column, sums);
}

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
