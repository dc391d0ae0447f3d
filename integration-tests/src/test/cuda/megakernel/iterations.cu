#include <warpjar/megakernel.cuh>

// A count: two chains that meet, declared in no useful order.

struct Mixing {
  unsigned* values;
  unsigned* low;
  unsigned* high;
};

__device__ void scale(const Mixing& m, warpjar::Round round, unsigned* scaled) {
  for (long long i : warpjar::each(round.items)) scaled[i] = m.values[i] * 3 + round.index;
}

__device__ void mirror(const Mixing& m, warpjar::Round round, const unsigned* scaled) {
  for (long long i : warpjar::each(round.items)) m.low[i] = scaled[round.items - 1 - i];
}

__device__ void square(const Mixing& m, warpjar::Round round, unsigned long long* squares) {
  for (long long i : warpjar::each(round.items)) squares[i] = 1ull * m.values[i] * m.values[i];
}

__device__ void shift(const Mixing& m, warpjar::Round round, const unsigned long long* squares) {
  for (long long i : warpjar::each(round.items)) m.high[i] = squares[i ? i - 1 : 0] >> 16;
}

__device__ void join(const Mixing& m, warpjar::Round round) {
  for (long long i : warpjar::each(round.items)) {
    m.values[i] = m.low[i] ^ m.high[round.items - 1 - i];
  }
}

WARPJAR_MEGAKERNEL(mix, Mixing,
    threads(64),
    scratch(scaled, unsigned, per_item(1)),
    scratch(squares, unsigned long long, per_item(1)),
    phase(join, after(mirror, shift)),
    phase(scale, uses(scaled)),
    phase(square, uses(squares)),
    phase(mirror, after(scale), uses(scaled)),
    phase(shift, uses(squares), after(square)));

// Lacks after(scale).
WARPJAR_MEGAKERNEL(careless, Mixing,
    threads(64),
    scratch(scaled, unsigned, per_item(1)),
    phase(scale, uses(scaled)),
    phase(mirror, uses(scaled)));

// Votes, in a single layer: each value falls to within `slope` of its left neighbour's.

struct Ramp {
  int n;
  int slope;
  int* even;
  int* odd;
};

__device__ bool flatten(const Ramp& r, warpjar::Round round) {
  const int* from = round.index % 2 ? r.odd : r.even;
  int* to = round.index % 2 ? r.even : r.odd;
  bool changed = false;
  for (int i : warpjar::each(r.n)) {
    to[i] = min(from[i], from[max(i - 1, 0)] + r.slope);
    changed |= to[i] != from[i];
  }
  return changed;
}

WARPJAR_MEGAKERNEL(level, Ramp, threads(64), phase(flatten, votes()));

// A function: halves the values until their sum is small.

struct Decay {
  int* values;
  int* total;
  int goal;
};

__device__ void halve(const Decay& d, warpjar::Round round, int* sums) {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  for (long long i : warpjar::each(round.items)) atomicAdd(&sum, d.values[i] /= 2);
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__device__ bool small(const Decay& d, warpjar::Round round, const int* sums) {
  int total = 0;
  for (int block = 0; block < round.blocks; block++) total += sums[block];
  *d.total = total;
  return total <= d.goal;
}

WARPJAR_MEGAKERNEL(decay, Decay,
    scratch(sums, int, per_block(1)),
    phase(halve, uses(sums)),
    until(small, uses(sums)));
