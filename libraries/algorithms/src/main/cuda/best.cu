// The first k of each row in an order. A block reads a part of a row, and keeps only what beats the
// kth that it has so far. If a row has several parts, a second launch merges what they kept.
#include <cub/block/block_merge_sort.cuh>

#include "order.cuh"

/** Entries are all different, so that ties go to the lower column however blocks are scheduled. */
struct NarrowEntry {
  Word both;

  __device__ static NarrowEntry of(Word code, unsigned column) { return {code << 32 | column}; }
  __device__ Word code() const { return both >> 32; }
  __device__ unsigned column() const { return both; }
  __device__ bool operator<(NarrowEntry other) const { return both < other.both; }
};

struct WideEntry {
  Word high, low;

  __device__ static WideEntry of(Word code, unsigned column) { return {code, column}; }
  __device__ Word code() const { return high; }
  __device__ unsigned column() const { return low; }
  __device__ bool operator<(WideEntry other) const { return high < other.high || (high == other.high && low < other.low); }
};

/** At most so many are kept, and so many are offered between two looks at the count. */
constexpr int BATCH = 4 * THREADS;

template <class Entry>
struct Candidates {
  union {
    Entry entries[2 * BATCH];
    typename cub::BlockMergeSort<Entry, THREADS, 1>::TempStorage one;
    typename cub::BlockMergeSort<Entry, THREADS, 4>::TempStorage four;
    typename cub::BlockMergeSort<Entry, THREADS, 8>::TempStorage eight;
  };
  int count;

  __device__ static Entry worst() { return Entry::of(~0ull, ~0u); }

  template <int ITEMS, class Storage>
  __device__ void sortWith(Storage& storage, int length) {
    Entry items[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = threadIdx.x + i * THREADS < length ? entries[threadIdx.x + i * THREADS] : worst();
    __syncthreads();
    cub::BlockMergeSort<Entry, THREADS, ITEMS>(storage).Sort(items, [](Entry a, Entry b) { return a < b; });
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++) entries[threadIdx.x * ITEMS + i] = items[i];
  }

  /** The whole block sorts them, and drops all but k. Returns what a newcomer must beat. */
  __device__ __noinline__ Entry prune(int length, int k) {
    length <= THREADS ? sortWith<1>(one, length) : length <= BATCH ? sortWith<4>(four, length) : sortWith<8>(eight, length);
    if (threadIdx.x == 0) count = min(length, k);
    __syncthreads();
    return length < k ? worst() : entries[k - 1];
  }

  /** Leaves the best k of so many in order. `read(i)` gives the ith. */
  template <class Read>
  __device__ void keepBest(long long length, int k, Read read) {
    constexpr int ITEMS = 128 / sizeof(Entry);
    if (threadIdx.x == 0) count = 0;
    Entry limit = worst();
    for (long long start = 0; start < length; start += ITEMS * THREADS) {
      int valid = min(length - start, 1LL * ITEMS * THREADS);
      Entry items[ITEMS];
      bool isHopeful = false;
#pragma unroll
      for (int i = 0; i < ITEMS; i++) {
        items[i] = read(start + min(int(threadIdx.x) + i * THREADS, valid - 1));
        isHopeful |= items[i] < limit;
      }
      if (!__syncthreads_or(isHopeful)) continue;
#pragma unroll
      for (int batch = 0; batch < ITEMS && batch * THREADS < valid; batch += BATCH / THREADS) {
        int held = 0;
#pragma unroll
        for (int i = batch; i < batch + BATCH / THREADS; i++) {
          if (threadIdx.x + i * THREADS < valid && items[i] < limit) {
            held = atomicAdd(&count, 1);
            entries[held++] = items[i];
          }
        }
        if (__syncthreads_or(held >= BATCH)) limit = prune(count, k);
      }
    }
    __syncthreads();
    prune(count, k);
  }
};

/**
 * A block for each part of each row, and no part is shorter than k. With one part it writes the
 * results, and else its entries to `kept`. Without an input, rows are read from there.
 */
template <class Bits, class Entry>
__device__ void best(const Bits* in, long long columns, int parts, int k, int traits, Entry* kept, Bits* values,
                     void* positions) {
  __shared__ Candidates<Entry> candidates;
  Order<Bits> order(traits);
  long long row = blockIdx.x / parts, part = blockIdx.x % parts, start = columns * part / parts;
  if (in) {
    const Bits* from = in + row * columns + start;
    candidates.keepBest(columns * (part + 1) / parts - start, k,
                        [&](long long i) { return Entry::of(order.encode(from[i]), start + i); });
  } else {
    candidates.keepBest(columns, k, [&](long long i) { return kept[row * columns + i]; });
  }
  for (int i = threadIdx.x; i < k; i += THREADS) {
    Entry entry = candidates.entries[i];
    if (parts > 1) {
      kept[1LL * blockIdx.x * k + i] = entry;
    } else {
      values[row * k + i] = order.decode(entry.code());
      writeIndex(positions, traits & LONG_POSITIONS, row * k + i, entry.column());
    }
  }
}

#define KERNEL(name, Bits, Entry)                                                                              \
  extern "C" __global__ void __launch_bounds__(THREADS)                                                        \
      name(const Bits* in, long long columns, int parts, int k, int traits, void* kept, Bits* values, void* positions) { \
    best(in, columns, parts, k, traits, static_cast<Entry*>(kept), values, positions);                         \
  }

KERNEL(best16, unsigned short, NarrowEntry)
KERNEL(best32, unsigned, NarrowEntry)
KERNEL(best64, Word, WideEntry)
