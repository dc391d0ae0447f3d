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

/** Calls an action with a value of C's type. Operands of T allow only some, which saves code. */
template <class T, class Action>
__device__ void withTypeOfC(const MatmulLayout& p, Action action) {
  if constexpr (sizeof(T) == 1) {
    if (p.typeC == F16) return action(__half{});
    if (p.typeC == BF16) return action(__nv_bfloat16{});
    action(float{});
  } else {
    if (sizeof(T) == 2 && p.typeC == F32) return action(float{});
    action(T{});
  }
}

template <class T, class Sum>
__device__ Quad<Sum> loadOutput(const Arguments& x, const void* array, long long index, int count) {
  Quad<Sum> quad;
  withTypeOfC<T>(x.layout, [&](auto c) {
    quad = loadQuad(static_cast<const decltype(c)*>(array) + index, count).template as<Sum>();
  });
  return quad;
}

__device__ inline void scale(const Arguments& x, unsigned row, unsigned column, Quad<float>& v) {
  const MatmulLayout& p = x.layout;
  float ofRow = x.scaleA[p.scalesRows ? row : 0];
  Quad<float> ofColumns;
  if (p.scalesColumns) {
    ofColumns = loadQuad(x.scaleB + column, p.n - column);
  } else {
    ofColumns = {{*x.scaleB, *x.scaleB, *x.scaleB, *x.scaleB}};
  }
#pragma unroll
  for (int i = 0; i < 4; i++) v.at[i] *= ofRow * ofColumns.at[i];
}

/**
 * Writes the four elements from (row, column) on, or those of them that C has. A T of one byte allows
 * scales and every C of 16 or 32 bits.
 */
template <class T, class Sum>
__device__ void finish(const Arguments& x, int batch, unsigned row, unsigned column, Quad<Sum> v) {
  const MatmulLayout& p = x.layout;
  if (row >= p.m || column >= p.n) return;
  int count = p.n - column;
  long long index = batch * p.strideC + 1LL * row * p.ldc + column;

  // With beta zero C is not read, since it may hold NaNs.
  Quad<Sum> old = {}, bias = {};
  if (Sum(x.beta) != 0) old = loadOutput<T, Sum>(x, x.c, index, count);
  if (p.hasBias) bias = loadOutput<T, Sum>(x, x.bias, column, count);
  if constexpr (sizeof(T) == 1) {
    if (x.scaleA) scale(x, row, column, v);
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    v.at[i] = Sum(x.alpha) * v.at[i] + (Sum(x.beta) * old.at[i] + bias.at[i]);
  }
  if (p.activation != NONE) {
#pragma unroll
    for (Sum& value : v.at) value = p.activation == RELU ? max(value, Sum(0)) : gelu(value);
  }
  withTypeOfC<T>(p, [&](auto c) {
    storeQuad(static_cast<decltype(c)*>(x.c) + index, count, v.template as<decltype(c)>());
  });
}

/** For a C of ints, whose alpha and beta are 0 or 1. Sums wrap around. */
__device__ inline void finishInts(const Arguments& x, int batch, unsigned row, unsigned column,
                                  Quad<int> v) {
  const MatmulLayout& p = x.layout;
  if (row >= p.m || column >= p.n) return;
  int count = p.n - column;
  int* c = static_cast<int*>(x.c) + batch * p.strideC + 1LL * row * p.ldc + column;
  Quad<int> old = {}, bias = {};
  if (x.beta != 0) old = loadQuad(c, count);
  if (p.hasBias) bias = loadQuad(static_cast<const int*>(x.bias) + column, count);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int sum = unsigned(v.at[i]) + old.at[i] + bias.at[i];
    v.at[i] = p.activation == RELU ? max(sum, 0) : sum;
  }
  storeQuad(c, count, v);
}

template <class T>
__device__ void finish(const Arguments& x, int batch, unsigned row, unsigned column, Quad<int> v) {
  if (x.layout.typeC == I32) return finishInts(x, batch, row, column, v);
  finish<T>(x, batch, row, column, v.as<float>());
}
