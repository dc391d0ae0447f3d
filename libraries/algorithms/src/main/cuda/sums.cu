// Sums of whole arrays, their scans, and both by segments.
#include <cuda_fp16.h>

#include "reduce.cuh"

template <class Element, class Total, bool IS_EXACT>
struct Adding {
  using In = Element;
  using Sum = Total;
  using Out = Total;
  static constexpr bool EXACT = IS_EXACT;

  int traits;

  __device__ explicit Adding(int traits) : traits(traits) {}
  __device__ Sum identity() const { return 0; }
  __device__ Sum operator()(Sum a, Sum b) const { return a + b; }
  __device__ Out result(Sum sum) const { return sum; }
  __device__ void store(const Scan&, Out* out, long long at, Sum sum, long long) const { out[at] = sum; }

  __device__ Sum load(In element, long long) const {
    if constexpr (sizeof(In) == 2) {
      return traits & BFLOAT ? __uint_as_float(unsigned(element) << 16) : __half2float(__ushort_as_half(element));
    } else if constexpr (sizeof(In) == 1) {
      return 1;
    } else if constexpr (sizeof(In) < sizeof(Sum)) {
      return traits & SIGNED ? Sum(int(element)) : element;
    } else {
      return element;
    }
  }
};

using Ints = Adding<unsigned, unsigned, true>;
using IntsAsLongs = Adding<unsigned, Word, true>;
using Longs = Adding<Word, Word, true>;
using Floats = Adding<float, float, false>;
using Doubles = Adding<double, double, false>;
using Halves = Adding<unsigned short, float, false>;

/** Counts elements. It is given any array that has a byte for each. */
using Ones = Adding<unsigned char, Word, true>;

#define KERNELS(M)                     \
  MONOID_KERNEL(reduce##M, reduceAll, M) \
  MONOID_KERNEL(scan##M, scanAll, M)     \
  MONOID_KERNEL(segments##M, scanSegments, M)

KERNELS(Ints)
KERNELS(IntsAsLongs)
KERNELS(Longs)
KERNELS(Floats)
KERNELS(Doubles)
KERNELS(Halves)
MONOID_KERNEL(segmentsOnes, scanSegments, Ones)
