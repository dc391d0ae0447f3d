#include <warpjar/megakernel.cuh>

struct Counters { int n; int* values; int* sum; };

__device__ void bump(const Counters& counters, warpjar::Round) {
  for (int i : warpjar::each(counters.n)) counters.values[i]++;
}

// Each thread reads what a thread of another block wrote in the phase before.
__device__ bool add(const Counters& counters, warpjar::Round) {
  bool more = false;
  for (int i : warpjar::each(counters.n)) {
    int value = counters.values[counters.n - 1 - i];
    atomicAdd(counters.sum, value);
    more |= value < 3;
  }
  return more;
}

WARPJAR_MEGAKERNEL(countToThree, Counters, threads(32), phase(bump), phase(add, after(bump), votes()));
