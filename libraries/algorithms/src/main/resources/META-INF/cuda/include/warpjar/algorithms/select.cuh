// Stable selection and partition, in one pass.
#pragma once

#include <warpjar/algorithms/look_back.cuh>

#ifndef SELECT_BYTES
#define SELECT_BYTES 96
#endif

// Jars keep kernels with these parameters and these sizes of tiles. A change is a new protocol.
#define WARPJAR_SELECT_PARAMETERS(T) \
  const T *in, T *out, long long n, unsigned long long *states, long long *count, bool partitions
#define WARPJAR_SELECT_ARGUMENTS in, out, {n, states, count, partitions}

namespace warpjar::detail {

struct Selection {
  long long n;
  Word* states;
  /** Gets the number kept. A partition reads it instead, and puts the others behind so many. */
  long long* count;
  bool partitions;
};

/** Calls `keeps(item, index)`, and then `move(item, index, place)`. A warp reads 32 neighbours at a time. */
template <int ITEMS, class Item, class Keeps, class Move>
__device__ void compact(Selection job, Item item, Keeps keeps, Move move) {
  __shared__ int ofWarps[THREADS / 32];
  __shared__ long long ofEarlierTiles;
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, lower = (1u << lane) - 1;
  long long first = (1LL * blockIdx.x * THREADS + warp * 32) * ITEMS + lane;
  int valid = max(0LL, min(job.n - first, 32LL * ITEMS));

  decltype(item(0)) items[ITEMS];
  unsigned kept = 0;
#pragma unroll
  for (int i = 0; i < ITEMS; i++) {
    if (32 * i < valid) items[i] = item(first + 32 * i);
  }
#pragma unroll
  for (int i = 0; i < ITEMS; i++) {
    if (32 * i < valid) kept |= unsigned(bool(keeps(items[i], first + 32 * i))) << i;
  }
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
    long long before = LookBack<long long, cuda::std::plus<>, true>(job.states, {}, 0)(ofTile);
    if (lane == 0) ofEarlierTiles = before;
    if (lane == 0 && blockIdx.x == gridDim.x - 1 && !job.partitions) *job.count = before + ofTile;
  }
  __syncthreads();

  long long base = ofEarlierTiles + ofEarlierWarps, others = job.partitions ? *job.count + first - base : 0;
#pragma unroll
  for (int i = 0, earlier = 0; i < ITEMS; i++) {
    bool isKept = kept >> i & 1;
    unsigned lanes = __ballot_sync(WHOLE_WARP, isKept);
    int rank = earlier + __popc(lanes & lower);
    if (isKept || (job.partitions && 32 * i < valid)) {
      move(items[i], first + 32 * i, isKept ? base + rank : others + (32 * i - rank));
    }
    earlier += __popc(lanes);
  }
}

/** Without an output, it only counts. */
template <class T, class Keeps>
__device__ void select(const T* in, T* out, Selection job, Keeps keeps) {
  static_assert(sizeof(T) <= 128, "A filter's type has at most 128 bytes.");
  constexpr int BYTES = sizeof(T) < 4 ? 4 : sizeof(T) < SELECT_BYTES ? sizeof(T) : SELECT_BYTES;
  compact<SELECT_BYTES / BYTES>(job, [=](long long at) { return in[at]; }, keeps,
                                [=](const T& value, long long, long long place) {
                                  if (out) out[place] = value;
                                });
}

}  // namespace warpjar::detail
