#include <warpjar/algorithms.cuh>
#include <warpjar/random.cuh>

/// The map x -> factor * x + shift.
struct Line {
  unsigned factor, shift;
};

__device__ Line andThen(Line first, Line second) {
  return {second.factor * first.factor, second.factor * first.shift + second.shift};
}
__device__ bool isAbove(float value, float limit) { return value > limit; }

WARPJAR_OPERATOR(compose, Line, andThen, Line{1, 0})
WARPJAR_FILTER(above, float, float, isAbove)

/// Has padding, and is larger than a thread's share of a tile.
struct Wide {
  char tag;
  double sums[14];
};

__device__ Wide addWide(Wide a, const Wide& b) {
  a.tag ^= b.tag;
  for (int i = 0; i < 14; i++) a.sums[i] += b.sums[i];
  return a;
}
__device__ bool isListed(const Wide& value, const bool* listed) { return listed[value.tag]; }
__device__ char either(char a, char b) { return a ^ b; }

WARPJAR_OPERATOR(total, Wide, addWide, Wide{})
WARPJAR_FILTER(listed, Wide, const bool*, isListed)
WARPJAR_OPERATOR(parity, char, either, 0)

extern "C" __global__ void draw(long long seed, long long position, int* words, double* normals) {
  warpjar::Philox random(seed, threadIdx.x, position);
  for (int i = 0; i < 6; i++) words[6 * threadIdx.x + i] = random.next_int();
  normals[threadIdx.x] = random.normal_double();
}

extern "C" __global__ void scramble(unsigned x, unsigned y, unsigned z, unsigned w, unsigned low, unsigned high, uint4* words) {
  *words = warpjar::Philox::scramble({x, y, z, w}, {low, high});
}
