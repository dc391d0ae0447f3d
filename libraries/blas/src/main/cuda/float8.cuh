// Both formats of fp8 as halves, for GPUs that have no instruction to convert them.
#pragma once

#include "problem.cuh"
#include "quad.cuh"

/** Which format it has is the operand's type. */
struct Float8 {
  unsigned char bits;
};

/** Widens the upper byte of each half of a word, exactly. An E4M3 comes out divided by 256. */
__device__ inline unsigned upperBytesAsHalves(unsigned word, int type) {
  if (type == E5M2) return word & 0xFF00FF00;
  unsigned magnitudes = word >> 1 & 0x3F803F80;
  unsigned notNumbers = (magnitudes + 0x00800080) & 0x40004000;
  return word & 0x80008000 | notNumbers | magnitudes;
}

/** What makes up for that division. */
__device__ inline float widenedFactor(int type) { return type == E4M3 ? 256 : 1; }

template <class Sum, class T>
__device__ Quad<Sum> widen(const Quad<T>& quad, int) {
  return quad.template as<Sum>();
}

template <class Sum>
__device__ Quad<Sum> widen(const Quad<Float8>& quad, int type) {
  Quad<Sum> wide;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    __half half = __ushort_as_half(upperBytesAsHalves(quad.at[i].bits << 8, type));
    wide.at[i] = float(half) * widenedFactor(type);
  }
  return wide;
}
