// Random numbers from Philox4x32-10. The Java class dev.warpjar.algorithms.Philox gives the same.
#pragma once

namespace warpjar {

/** A stream of 2^64 words. Give each thread a stream of its own, or a part of one. */
class Philox {
  unsigned long long seed, stream, position;
  uint4 block;

  __device__ void refill() {
    block = scramble({unsigned(position >> 2), unsigned(position >> 34), unsigned(stream), unsigned(stream >> 32)},
                     {unsigned(seed), unsigned(seed >> 32)});
  }

 public:
  /** The bare function, from a counter and a key to four words. */
  __device__ static uint4 scramble(uint4 counter, uint2 key) {
#pragma unroll
    for (int round = 0; round < 10; round++) {
      unsigned long long first = 0xD2511F53ull * counter.x, second = 0xCD9E8D57ull * counter.z;
      counter = {unsigned(second >> 32) ^ counter.y ^ key.x, unsigned(second),
                 unsigned(first >> 32) ^ counter.w ^ key.y, unsigned(first)};
      key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
    }
    return counter;
  }

  /** Starts so many words into a stream. */
  __device__ Philox(unsigned long long seed, unsigned long long stream, unsigned long long position = 0)
      : seed(seed), stream(stream), position(position), block() {
    if (position % 4 != 0) refill();
  }

  __device__ unsigned next_int() {
    if (position % 4 == 0) refill();
    unsigned word = position++ % 4;
    return word == 0 ? block.x : word == 1 ? block.y : word == 2 ? block.z : block.w;
  }

  /** Takes two words, the high one first. */
  __device__ unsigned long long next_long() {
    unsigned long long high = next_int();
    return high << 32 | next_int();
  }

  /** From 0 to just below 1, from one word. */
  __device__ float uniform() { return (next_int() >> 8) * 0x1p-24f; }

  /** From two words. */
  __device__ double uniform_double() { return (next_long() >> 11) * 0x1p-53; }

  /** With mean 0 and deviation 1, by Box and Muller's transform of two uniform values. */
  __device__ float normal() {
    float radius = sqrtf(-2 * logf(1 - uniform()));
    return radius * cospif(2 * uniform());
  }

  __device__ double normal_double() {
    double radius = sqrt(-2 * log(1 - uniform_double()));
    return radius * cospi(2 * uniform_double());
  }
};

}  // namespace warpjar
