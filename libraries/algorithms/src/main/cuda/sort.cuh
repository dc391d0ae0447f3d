// A stable radix sort. One kernel counts all digits. Then each pass reads and writes the keys once,
// and learns where a tile's digits go from the tiles before it. RadixSort.java has the same sizes.
#pragma once

#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>

#include "order.cuh"

constexpr int DIGITS = 256, PASS_THREADS = 384;

using cub::NullType;

template <class Value>
constexpr bool HAS_VALUES = !cuda::std::is_same_v<Value, NullType>;

/** Without an array, each value is its own position. */
template <class Value>
__device__ Value valueAt(const Value* values, long long at) {
  return values ? values[at] : Value(at);
}

/** Adds to `totals`, which start as zeros, and clears the states for the passes. */
template <class Key>
__device__ void countDigits(const Key* keys, long long n, int traits, Word* totals, Word* states, long long words) {
  constexpr int ITEMS = sizeof(Key) == 8 ? 8 : 16;
  __shared__ unsigned counts[sizeof(Key)][DIGITS];
  static_assert(THREADS == DIGITS);
  for (auto& ofPass : counts) ofPass[threadIdx.x] = 0;
  for (long long i = 1LL * blockIdx.x * THREADS + threadIdx.x; i < words; i += gridDim.x * THREADS) states[i] = 0;
  __syncthreads();

  Order<Key> order(traits);
  for (long long first = 1LL * blockIdx.x * THREADS * ITEMS + threadIdx.x; first < n; first += gridDim.x * THREADS * ITEMS) {
    int valid = min(n - first, 1LL * THREADS * ITEMS);
    Key items[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = i * THREADS < valid ? keys[first + i * THREADS] : 0;
#pragma unroll
    for (int i = 0; i < ITEMS && i * THREADS < valid; i++) {
      Key code = order.encode(items[i]);
#pragma unroll
      for (int pass = 0; pass < sizeof(Key); pass++) atomicAdd(&counts[pass][code >> 8 * pass & 255], 1);
    }
  }
  __syncthreads();
  for (int pass = 0; pass < sizeof(Key); pass++) {
    if (unsigned count = counts[pass][threadIdx.x]) atomicAdd(totals + pass * DIGITS + threadIdx.x, count);
  }
}

template <class Key>
struct DigitOf {
  int pass;

  __device__ unsigned Digit(Key code) const { return code >> 8 * pass & 255; }
};

/**
 * One digit's counts in all tiles. A word's top byte says of which pass it is, and whether it counts
 * one tile or is the place after that tile's last key. So the words are cleared only once.
 */
struct DigitCounts {
  static constexpr Word COUNT = (1ull << 56) - 1;

  Word* own;
  int pass, count;

  __device__ void tell(int stage, Word number) const { publish(own, Word(2 * pass + stage) << 56 | number); }

  /** The ranking calls this as soon as it has counted. */
  __device__ void operator()(int (&counts)[1]) {
    count = counts[0];
    if (threadIdx.x < DIGITS && blockIdx.x > 0) tell(1, count);
  }

  /** Returns where this tile's first key of the digit goes. The first tile knows that. */
  __device__ Word place(Word start) const {
    unsigned tries = 0;
    for (const Word* earlier = own - DIGITS; blockIdx.x > 0;) {
      Word word = poll(earlier);
      int stage = int(word >> 56) - 2 * pass;
      if (stage <= 0) {
        countTry(tries);
        continue;
      }
      start += word & COUNT;
      if (stage == 2) break;
      earlier -= DIGITS;
    }
    tell(2, start + count);
    return start;
  }
};

/** Between passes, keys are stored as their codes. The last pass may have no `keysOut`. */
template <class Key, class Value, bool IS_WHOLE, int ITEMS, class Shared>
__device__ void sortTile(Shared& shared, const Key* keysIn, Key* keysOut, const Value* valuesIn, Value* valuesOut,
                         int length, int traits, int pass, Word start, Word* states) {
  int inTile = threadIdx.x / 32 * 32 * ITEMS + threadIdx.x % 32;
  long long first = 1LL * blockIdx.x * (PASS_THREADS * ITEMS) + inTile;
  auto isValid = [=](int at) { return IS_WHOLE || at < length; };
  Order<Key> order(traits);
  DigitOf<Key> digitOf = {pass};

  // The filling ranks behind every key.
  Key keys[ITEMS];
#pragma unroll
  for (int i = 0; i < ITEMS; i++) keys[i] = isValid(inTile + 32 * i) ? keysIn[first + 32 * i] : Key(~Key(0));
  if (pass == 0) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) keys[i] = isValid(inTile + 32 * i) ? order.encode(keys[i]) : keys[i];
  }

  int ranks[ITEMS], firstRank[1];
  DigitCounts counts = {states + 1LL * blockIdx.x * DIGITS + threadIdx.x, pass};
  typename Shared::Rank(shared.rank).RankKeys(keys, ranks, digitOf, firstRank, [&](int (&of)[1]) { counts(of); });
  __syncthreads();
#pragma unroll
  for (int i = 0; i < ITEMS; i++) shared.keys[ranks[i]] = keys[i];
  Value values[ITEMS];
  if constexpr (HAS_VALUES<Value>) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) values[i] = isValid(inTile + 32 * i) ? valueAt(valuesIn, first + 32 * i) : 0;
  }
  if (threadIdx.x < DIGITS) shared.places[threadIdx.x] = counts.place(start) - firstRank[0];
  __syncthreads();

  unsigned digits[(ITEMS + 3) / 4] = {};
  auto storeKeys = [&](auto convert) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      int rank = threadIdx.x + i * PASS_THREADS;
      Key code = shared.keys[rank];
      digits[i / 4] |= digitOf.Digit(code) << i % 4 * 8;
      if (isValid(rank) && (!HAS_VALUES<Value> || keysOut)) keysOut[shared.places[digitOf.Digit(code)] + rank] = convert(code);
    }
  };
  if (pass == sizeof(Key) - 1) {
    storeKeys([&](Key code) { return order.decode(code); });
  } else {
    storeKeys([](Key code) { return code; });
  }
  if constexpr (HAS_VALUES<Value>) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++) shared.values[ranks[i]] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      int rank = threadIdx.x + i * PASS_THREADS;
      if (isValid(rank)) valuesOut[shared.places[digits[i / 4] >> i % 4 * 8 & 255] + rank] = shared.values[rank];
    }
  }
}

template <class Key, class Value, int ITEMS>
struct PassMemory {
  using Rank = cub::BlockRadixRankMatchEarlyCounts<PASS_THREADS, 8, false>;
  using Starts = cub::BlockScan<Word, PASS_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  union {
    typename Starts::TempStorage starts;
    typename Rank::TempStorage rank;
    Key keys[PASS_THREADS * ITEMS];
    Value values[PASS_THREADS * ITEMS];
  };
  long long places[DIGITS];
};

template <class Key, class Value>
__device__ void sortPass(const Key* keysIn, Key* keysOut, const Value* valuesIn, Value* valuesOut, long long n,
                         int traits, int pass, const Word* totals, Word* states) {
  constexpr int ITEMS = (HAS_VALUES<Value> ? 80 : 96) / (sizeof(Key) == 8 || sizeof(Value) == 8 ? 8 : 4), TILE = PASS_THREADS * ITEMS;
  using Shared = PassMemory<Key, Value, ITEMS>;
  __shared__ Shared shared;
  Word start = 0;
  if (blockIdx.x == 0) {
    typename Shared::Starts(shared.starts).ExclusiveSum(threadIdx.x < DIGITS ? totals[pass * DIGITS + threadIdx.x] : 0, start);
    __syncthreads();
  }
  long long left = n - 1LL * blockIdx.x * TILE;
  if (left >= TILE) {
    sortTile<Key, Value, true, ITEMS>(shared, keysIn, keysOut, valuesIn, valuesOut, TILE, traits, pass, start, states);
  } else {
    sortTile<Key, Value, false, ITEMS>(shared, keysIn, keysOut, valuesIn, valuesOut, left, traits, pass, start, states);
  }
}

/** One block sorts all, with positions as its values. Then it moves values of four or eight bytes, if any. */
template <int ITEMS, class Key>
__device__ void sortFew(const Key* keysIn, Key* keysOut, const void* valuesIn, void* valuesOut, int n, int traits) {
  using Sort = cub::BlockRadixSort<Key, THREADS, ITEMS, int, 5>;
  __shared__ typename Sort::TempStorage shared;
  Order<Key> order(traits);
  Key keys[ITEMS];
  int positions[ITEMS];
#pragma unroll
  for (int i = 0; i < ITEMS; i++) {
    positions[i] = threadIdx.x * ITEMS + i;
    keys[i] = positions[i] < n ? order.encode(keysIn[positions[i]]) : Key(~Key(0));
  }
  Sort(shared).SortBlockedToStriped(keys, positions);

  long long values[ITEMS];
#pragma unroll
  for (int i = 0; i < ITEMS; i++) {
    values[i] = valuesIn && positions[i] < n ? readIndex(valuesIn, traits & LONG_POSITIONS, positions[i]) : positions[i];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0, at = threadIdx.x; i < ITEMS && at < n; i++, at += THREADS) {
    if (keysOut) keysOut[at] = order.decode(keys[i]);
    if (valuesOut) writeIndex(valuesOut, traits & LONG_POSITIONS, at, values[i]);
  }
}

#define PASS_KERNEL(name, Key, Value)                                                                        \
  extern "C" __global__ void __launch_bounds__(PASS_THREADS, 2)                                              \
      name(const Key* keysIn, Key* keysOut, const void* valuesIn, void* valuesOut, long long n, int traits,  \
           int pass, const Word* totals, Word* states) {                                                     \
    sortPass(keysIn, keysOut, static_cast<const Value*>(valuesIn), static_cast<Value*>(valuesOut), n, traits, \
             pass, totals, states);                                                                          \
  }

#define SORT_KERNELS(Key)                                                                                     \
  extern "C" __global__ void __launch_bounds__(THREADS)                                                       \
      countAllDigits(const Key* keys, long long n, int traits, Word* totals, Word* states, long long words) { \
    countDigits(keys, n, traits, totals, states, words);                                                      \
  }                                                                                                           \
  extern "C" __global__ void __launch_bounds__(THREADS)                                                       \
      sortInOneBlock(const Key* keysIn, Key* keysOut, const void* valuesIn, void* valuesOut, int n, int traits) { \
    if (n <= 4 * THREADS) return sortFew<4>(keysIn, keysOut, valuesIn, valuesOut, n, traits);                 \
    sortFew<8>(keysIn, keysOut, valuesIn, valuesOut, n, traits);                                              \
  }                                                                                                           \
  PASS_KERNEL(sortKeys, Key, NullType)                                                                        \
  PASS_KERNEL(sortWithInts, Key, unsigned)                                                                    \
  PASS_KERNEL(sortWithLongs, Key, Word)
