// Four neighbouring elements, moved by one instruction wherever their address allows it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Quad {
  T at[4];

  template <class U>
  __device__ Quad<U> as() const {
    return {{U(at[0]), U(at[1]), U(at[2]), U(at[3])}};
  }
};

template <class T>
__device__ bool isWholeQuad(const T* address, int count) {
  return count >= 4 && reinterpret_cast<size_t>(address) % alignof(Quad<T>) == 0;
}

/** Reads up to four elements. The rest are zero, and their memory is not touched. */
template <class T>
__device__ Quad<T> loadQuad(const T* from, int count) {
  if (isWholeQuad(from, count)) return *reinterpret_cast<const Quad<T>*>(from);
  Quad<T> quad = {};
#pragma unroll
  for (int i = 0; i < 4; i++) {
    if (i < count) quad.at[i] = from[i];
  }
  return quad;
}

template <class T>
__device__ void storeQuad(T* to, int count, const Quad<T>& quad) {
  if (isWholeQuad(to, count)) {
    *reinterpret_cast<Quad<T>*>(to) = quad;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    if (i < count) to[i] = quad.at[i];
  }
}
