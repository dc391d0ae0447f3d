// CUB's device-wide calls on the benchmark's own arrays, with scratch memory that is kept.
#include <cub/cub.cuh>

#include "bench.h"

struct IsOdd {
  __device__ bool operator()(int value) const { return value & 1; }
};

/** In the order of the Java enum. */
enum Work { SORT, PAIRS, SCAN, SUM, SELECT };

EXPORT run(long count, long work, long length, int* in, int* out, int* values, int* valuesOut, long* kept) {
  static void* scratch;
  static size_t room;
  static cudaStream_t stream;
  InContext context;
  int n = length;
  auto call = [&](void* memory, size_t& bytes) {
    switch (work) {
      case SORT: return cub::DeviceRadixSort::SortKeys(memory, bytes, in, out, n, 0, 32, stream);
      case PAIRS: return cub::DeviceRadixSort::SortPairs(memory, bytes, in, out, values, valuesOut, n, 0, 32, stream);
      case SCAN: return cub::DeviceScan::InclusiveSum(memory, bytes, in, out, n, stream);
      case SUM: return cub::DeviceReduce::Sum(memory, bytes, in, out, n, stream);
      default: return cub::DeviceSelect::If(memory, bytes, in, out, kept, n, IsOdd(), stream);
    }
  };
  if (!stream) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  size_t needed = 0;
  CHECK(call(nullptr, needed));
  if (needed > room) {
    CHECK(cudaFree(scratch));
    CHECK(cudaMalloc(&scratch, room = needed));
  }
  return time_loop(count, stream, [&] {
    CHECK(call(scratch, needed));
    CHECK(cuStreamSynchronize(stream));
  });
}
