// Fills with the values that one Philox would give in turn.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <warpjar/algorithms/scan.cuh>
#include <warpjar/grid.cuh>
#include <warpjar/random.cuh>

using namespace warpjar::detail;
using warpjar::Philox;

constexpr int ITEMS = 4;

template <class T, class Draw>
__device__ void fill(void* out, long long n, Philox random, Draw draw) {
#pragma unroll 1
  for (long long at = ITEMS * warpjar::thread_index(), end = min(n, at + ITEMS); at < end; at++) {
    static_cast<T*>(out)[at] = draw(random);
  }
}

/** A thread for four values, each of which takes so many words. Integers get all their bits. */
extern "C" __global__ void fillRandom(void* out, long long n, int bytes, int traits, bool isNormal, Word seed, Word stream,
                                      Word position, int words) {
  Philox random(seed, stream, position + ITEMS * warpjar::thread_index() * words);
  auto drawFloat = [=](Philox& from) { return isNormal ? from.normal() : from.uniform(); };
  if (!(traits & FLOATING)) {
    if (bytes == 4) fill<unsigned>(out, n, random, [](Philox& from) { return from.next_int(); });
    if (bytes == 8) fill<Word>(out, n, random, [](Philox& from) { return from.next_long(); });
  } else if (bytes == 8) {
    fill<double>(out, n, random, [=](Philox& from) { return isNormal ? from.normal_double() : from.uniform_double(); });
  } else if (bytes == 4) {
    fill<float>(out, n, random, drawFloat);
  } else {
    // Rounding to the nearest could make a uniform value 1.
    fill<unsigned short>(out, n, random, [=](Philox& from) {
      float value = drawFloat(from);
      if (traits & BFLOAT) return __bfloat16_as_ushort(isNormal ? __float2bfloat16_rn(value) : __float2bfloat16_rz(value));
      return __half_as_ushort(isNormal ? __float2half_rn(value) : __float2half_rz(value));
    });
  }
}
