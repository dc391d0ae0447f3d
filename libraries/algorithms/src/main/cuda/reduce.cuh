// Reduces a whole array with a commutative monoid. Which thread adds which element depends on the
// length alone, so floats give the same bits on every GPU.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <warpjar/algorithms/scan.cuh>

using namespace warpjar::detail;

template <class T>
struct alignas(16) Vector {
  static constexpr int LENGTH = 16 / sizeof(T);
  T at[LENGTH];
};

constexpr int VECTORS = 4;

template <class M>
__device__ auto sumOfThread(M m, const typename M::In* in, long long n) {
  using Items = Vector<typename M::In>;
  constexpr int GAP = THREADS * Items::LENGTH, TILE = VECTORS * GAP;
  auto sum = m.identity();
  long long first = 1LL * blockIdx.x * TILE + threadIdx.x * Items::LENGTH, stride = 1LL * gridDim.x * TILE;
  if (reinterpret_cast<size_t>(in) % 16 == 0) {
    for (; first + TILE <= n; first += stride) {
      Items items[VECTORS];
#pragma unroll
      for (int i = 0; i < VECTORS; i++) items[i] = *reinterpret_cast<const Items*>(in + first + i * GAP);
#pragma unroll
      for (int i = 0; i < VECTORS * Items::LENGTH; i++) {
        int vector = i / Items::LENGTH, item = i % Items::LENGTH;
        sum = m(sum, m.load(items[vector].at[item], first + vector * GAP + item));
      }
    }
  }
  for (; first < n; first += stride) {
#pragma unroll 1
    for (long long start = first; start < min(n, first + TILE); start += GAP) {
#pragma unroll
      for (int i = 0; i < Items::LENGTH; i++) {
        if (start + i < n) sum = m(sum, m.load(in[start + i], start + i));
      }
    }
  }
  return sum;
}

/** Several blocks leave their sums in `states`. One block finishes: from the input, or from `count` such sums. */
template <class M>
__device__ void reduceAll(M m, const typename M::In* in, typename M::Out* out, Scan job) {
  using Sum = typename M::Sum;
  using Reduce = cub::BlockReduce<Sum, THREADS>;
  __shared__ typename Reduce::TempStorage shared;
  Sum* sums = reinterpret_cast<Sum*>(job.states);
  Sum sum = sumOfThread(m, in, job.n);
#pragma unroll 4
  for (int i = threadIdx.x; i < job.count; i += THREADS) sum = m(sum, sums[i]);
  sum = Reduce(shared).Reduce(sum, m);
  if (threadIdx.x > 0) return;
  if (gridDim.x > 1) {
    sums[blockIdx.x] = sum;
  } else {
    m.store(job, out, 0, sum, 0);
  }
}

#define MONOID_KERNEL(name, algorithm, M)                                                                \
  extern "C" __global__ void __launch_bounds__(THREADS) name(WARPJAR_SCAN_PARAMETERS(M::In, M::Out)) {   \
    algorithm(M(traits), WARPJAR_SCAN_ARGUMENTS);                                                        \
  }
