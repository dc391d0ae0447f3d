// Stable selection and partition, in one pass.
#pragma once

#include <warpjar/algorithms/look_back.cuh>

// Jars keep kernels with these parameters and these sizes of tiles. A change is a new protocol.
#define WARPJAR_SELECT_PARAMETERS(T) \
  const T *in, T *out, long long n, unsigned long long *states, long long *count, bool partitions
#define WARPJAR_SELECT_ARGUMENTS in, out, {n, states, count, partitions}

// On Hopper, five blocks a multiprocessor hide their wait for each other. Older GPUs would spill too much.
#if __CUDA_ARCH__ >= 900
#define WARPJAR_SELECT_BOUNDS(T) __launch_bounds__(::warpjar::detail::THREADS, sizeof(T) == 4 ? 5 : 0)
#else
#define WARPJAR_SELECT_BOUNDS(T) __launch_bounds__(::warpjar::detail::THREADS)
#endif

namespace warpjar::detail {

/** What a thread holds of the input. */
constexpr int SELECT_BYTES = 112;

struct Selection {
  long long n;
  Word* states;
  /** Gets the number kept. A partition reads it instead, and puts the others behind so many. */
  long long* count;
  bool partitions;
};

/** Calls `keeps(item, index)`, and then `move(item, index, base, offset)`. A warp reads 32 neighbours at a time. */
template <int ITEMS, class Item, class Keeps, class Move>
__device__ void compact(Selection job, bool hasOutput, Item item, Keeps keeps, Move move) {
  __shared__ int ofWarps[THREADS / 32];
  __shared__ long long ofEarlierTiles;
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, lower = (1u << lane) - 1;
  long long first = (1LL * blockIdx.x * THREADS + warp * 32) * ITEMS + lane;
  int valid = max(0LL, min(job.n - first, 32LL * ITEMS));

  decltype(item(0)) items[ITEMS];
  unsigned kept = 0;
  auto judge = [&](int length) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      if (32 * i < length) items[i] = item(first + 32 * i);
    }
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      if (32 * i < length) kept |= unsigned(bool(keeps(items[i], first + 32 * i))) << i;
    }
  };
  // All tiles but the last are whole, and need no bounds.
  blockIdx.x + 1 < gridDim.x ? judge(32 * ITEMS) : judge(valid);
  cub::WarpReduce<int>::TempStorage unused;
  int ofWarp = cub::WarpReduce<int>(unused).Sum(__popc(kept));
  if (lane == 0) ofWarps[warp] = ofWarp;
  __syncthreads();

  int ofEarlierWarps = 0, ofTile = 0;
#pragma unroll
  for (int i = 0; i < THREADS / 32; i++) {
    if (i == warp) ofEarlierWarps = ofTile;
    ofTile += ofWarps[i];
  }
  if (warp == 0) {
    long long before = LookBack<long long, AddCounts, true>(job.states, {}, 0)(ofTile);
    if (lane == 0) ofEarlierTiles = before;
    if (lane == 0 && blockIdx.x == gridDim.x - 1 && !job.partitions) *job.count = before + ofTile;
  }
  __syncthreads();

  if (!hasOutput) return;
  long long base = ofEarlierTiles + ofEarlierWarps;
  auto forEachItem = [&](auto action) {
#pragma unroll
    for (int i = 0, earlier = 0; i < ITEMS; i++) {
      unsigned lanes = __ballot_sync(WHOLE_WARP, kept >> i & 1);
      action(i, kept >> i & 1, earlier + __popc(lanes & lower));
      earlier += __popc(lanes);
    }
  };
  forEachItem([&](int i, bool isKept, int rank) {
    if (isKept) move(items[i], first + 32 * i, base, rank);
  });
  if (!job.partitions) return;
  base = *job.count + first - base;
  forEachItem([&](int i, bool isKept, int rank) {
    if (!isKept && 32 * i < valid) move(items[i], first + 32 * i, base, 32 * i - rank);
  });
}

/** Without an output, it only counts. */
template <class T, class Keeps>
__device__ void select(const T* in, T* out, Selection job, Keeps keeps) {
  static_assert(sizeof(T) <= 128, "A filter's type has at most 128 bytes.");
  constexpr int BYTES = sizeof(T) < 4 ? 4 : sizeof(T) < SELECT_BYTES ? sizeof(T) : SELECT_BYTES;
  compact<SELECT_BYTES / BYTES>(job, out, [=](long long at) { return in[at]; }, keeps,
                                [=](const T& value, long long, long long base, int offset) { (out + base)[offset] = value; });
}

}  // namespace warpjar::detail
