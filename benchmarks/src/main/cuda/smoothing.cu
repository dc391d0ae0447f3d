#include <warpjar/megakernel.cuh>

struct Line {
  int n;
  float* a;
  float* b;
  int* roundsLeft;
};

__device__ void relax(int n, const float* from, float* to) {
  for (int i : warpjar::each(n)) {
    to[i] = (from[max(i - 1, 0)] + from[i] + from[min(i + 1, n - 1)]) / 3;
  }
}

__device__ void forth(const Line& line, warpjar::Round) { relax(line.n, line.a, line.b); }

__device__ bool back(const Line& line, warpjar::Round) {
  relax(line.n, line.b, line.a);
  return blockIdx.x == 0 && threadIdx.x == 0 && --*line.roundsLeft > 0;
}

/// Smooths a line until the device has counted down to zero.
WARPJAR_MEGAKERNEL(smooth, Line,
    phase(forth),
    phase(back, after(forth), votes()));
