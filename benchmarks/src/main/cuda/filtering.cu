#include <warpjar/algorithms.cuh>

__device__ bool hasBits(int value, int mask) { return value & mask; }

WARPJAR_FILTER(withBits, int, int, hasBits)
