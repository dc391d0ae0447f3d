// Counts in bins of equal width.
#include <cuda_fp16.h>

#include <warpjar/algorithms/scan.cuh>
#include <warpjar/grid.cuh>

using namespace warpjar::detail;

__device__ double valueOf(unsigned char bits, int traits) { return traits & SIGNED ? int((signed char)bits) : int(bits); }

__device__ double valueOf(unsigned short bits, int traits) {
  if (traits & BFLOAT) return __uint_as_float(unsigned(bits) << 16);
  return traits & FLOATING ? __half2float(__ushort_as_half(bits)) : traits & SIGNED ? float(short(bits)) : float(bits);
}

__device__ double valueOf(unsigned bits, int traits) {
  return traits & FLOATING ? double(__uint_as_float(bits)) : traits & SIGNED ? double(int(bits)) : double(bits);
}

__device__ double valueOf(Word bits, int traits) {
  return traits & FLOATING ? __longlong_as_double(bits) : traits & SIGNED ? double((long long)bits) : double(bits);
}

/** Adds to `counts`. A block counts for itself first, if it has a shared int for each bin. */
template <class Bits>
__device__ void count(const void* in, long long n, int traits, double lower, double upper, Word* counts, long long bins,
                      bool hasOwn) {
  constexpr int ITEMS = 4;
  extern __shared__ unsigned own[];
  for (int i = threadIdx.x; hasOwn && i < bins; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (long long first = warpjar::thread_index(), gap = warpjar::thread_count(); first < n; first += ITEMS * gap) {
    Bits items[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = first + i * gap < n ? static_cast<const Bits*>(in)[first + i * gap] : 0;
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      double value = valueOf(items[i], traits);
      if (first + i * gap >= n || !(value >= lower && value < upper)) continue;
      long long bin = min((long long)((value - lower) * bins / (upper - lower)), bins - 1);
      hasOwn ? atomicAdd(own + bin, 1) : atomicAdd(counts + bin, 1);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; hasOwn && i < bins; i += blockDim.x) {
    if (own[i]) atomicAdd(counts + i, own[i]);
  }
}

extern "C" __global__ void countInBins(const void* in, long long n, int bytes, int traits, double lower, double upper,
                                       Word* counts, long long bins, bool hasOwn) {
  if (bytes == 1) count<unsigned char>(in, n, traits, lower, upper, counts, bins, hasOwn);
  if (bytes == 2) count<unsigned short>(in, n, traits, lower, upper, counts, bins, hasOwn);
  if (bytes == 4) count<unsigned>(in, n, traits, lower, upper, counts, bins, hasOwn);
  if (bytes == 8) count<Word>(in, n, traits, lower, upper, counts, bins, hasOwn);
}
