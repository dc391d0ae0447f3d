// From a sum of products to an element of C.
#pragma once

#include "problem.cuh"
#include "quad.cuh"

// GELU's tanh form, as cuBLASLt has it, written as x * sigmoid(2u) to avoid cancellation.
__device__ inline float gelu(float x) {
  return __fdividef(x, 1 + __expf(-1.5957691216f * (x + 0.044715f * x * x * x)));
}

__device__ __noinline__ double gelu(double x) {
  return x / (1 + exp(-1.5957691216057308 * (x + 0.044715 * x * x * x)));
}

template <class T, class Sum>
__device__ Quad<Sum> loadOutput(const void* array, long long index, int count, bool asFloat) {
  if (sizeof(T) == 2 && asFloat) {
    return loadQuad(static_cast<const float*>(array) + index, count).template as<Sum>();
  }
  return loadQuad(static_cast<const T*>(array) + index, count).template as<Sum>();
}

/** Writes the four elements from (row, column) on, or those of them that C has. */
template <class T, class Sum>
__device__ void finish(const Arguments& x, int batch, unsigned row, unsigned column, Quad<Sum> v) {
  const MatmulLayout& p = x.layout;
  if (row >= p.m || column >= p.n) return;
  int count = p.n - column;
  long long index = batch * p.strideC + 1LL * row * p.ldc + column;

  // With beta zero C is not read, since it may hold NaNs.
  Quad<Sum> old = {}, bias = {};
  if (Sum(x.beta) != 0) old = loadOutput<T, Sum>(x.c, index, count, p.floatOutput);
  if (p.hasBias) bias = loadOutput<T, Sum>(x.bias, column, count, p.floatOutput);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    v.at[i] = Sum(x.alpha) * v.at[i] + (Sum(x.beta) * old.at[i] + bias.at[i]);
  }
  if (p.activation != NONE) {
#pragma unroll
    for (Sum& value : v.at) value = p.activation == RELU ? max(value, Sum(0)) : gelu(value);
  }

  if (sizeof(T) == 2 && p.floatOutput) {
    storeQuad(static_cast<float*>(x.c) + index, count, v.template as<float>());
  } else {
    storeQuad(static_cast<T*>(x.c) + index, count, v.template as<T>());
  }
}
