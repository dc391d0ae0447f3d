// Scans and reductions of segments, in one pass. Each block has one tile of the input, however long
// or short the segments are.
#pragma once

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <warpjar/algorithms/look_back.cuh>

// Jars keep kernels with these parameters and these sizes of tiles. A change is a new protocol.
#define WARPJAR_SCAN_PARAMETERS(In, Out)                                                          \
  const In *in, Out *out, long long n, int task, int traits, unsigned long long *states,          \
      const unsigned *heads, const void *offsets, long long count, void *positions
#define WARPJAR_SCAN_ARGUMENTS in, out, {n, task, traits, states, heads, offsets, count, positions}

namespace warpjar::detail {

enum Task { INCLUSIVE, EXCLUSIVE, REDUCE, MARK_EMPTY };

/** What a kernel's types leave open. Traits.java has the same. */
enum Trait {
  SIGNED = 1, FLOATING = 2, BFLOAT = 4, REVERSED = 8, NAN_FIRST = 16, LONG_POSITIONS = 32, LONG_OFFSETS = 64
};

__device__ inline long long readIndex(const void* array, bool isLong, long long at) {
  return isLong ? static_cast<const long long*>(array)[at] : static_cast<const int*>(array)[at];
}

__device__ inline void writeIndex(void* array, bool isLong, long long at, long long index) {
  if (isLong) {
    static_cast<long long*>(array)[at] = index;
  } else {
    static_cast<int*>(array)[at] = index;
  }
}

struct Scan {
  long long n;
  int task, traits;
  Word* states;
  /** A bit for each element that starts a segment. Without them, segments are rows. */
  const unsigned* heads;
  /** Where the heads came from, if not from runs of keys. */
  const void* offsets;
  /** The length of a row, or else the number of segments that have offsets. */
  long long count;
  void* positions;

  /** Tells which of 32 elements start a segment. */
  __device__ unsigned headsFrom(long long first) const {
    if (heads) return __funnelshift_r(heads[first / 32], heads[first / 32 + 1], first % 32);
    unsigned bits = 0;
#pragma unroll 1
    for (long long at = count - 1 - (first + count - 1) % count; at < 32; at += count) bits |= 1u << at;
    return bits;
  }

  /** Finds the last segment that starts at or before an element: -1 or `count` if none holds it. */
  __device__ long long segmentOf(long long element) const {
    long long low = 0, high = count + 1;
    while (low < high) {
      long long middle = (low + high) / 2;
      readIndex(offsets, traits & LONG_OFFSETS, middle) <= element ? low = middle + 1 : high = middle;
    }
    return low - 1;
  }
};

/** Most of a monoid whose elements, sums and results have one type. */
template <class T>
struct Plain {
  using In = T;
  using Sum = T;
  using Out = T;
  static constexpr bool EXACT = false;

  __device__ T load(const T& element, long long) const { return element; }
  __device__ T result(const T& sum) const { return sum; }
  __device__ void store(const Scan&, T* out, long long at, const T& sum, long long) const { out[at] = sum; }
};

/** An odd number, which keeps a thread's elements off its neighbours' banks. */
__host__ __device__ constexpr int itemsIn(int budget, int bytes) { return budget / (bytes < 4 ? 4 : bytes) | 1; }

/** One block's elements, as neighbouring items of each thread. */
template <class M, class Carry, int BUDGET>
struct ScanTile {
  using In = typename M::In;
  using Out = typename M::Out;
  static_assert(sizeof(Out) <= 128, "An operator's type has at most 128 bytes.");
  static constexpr int ITEMS = itemsIn(BUDGET, sizeof(Out));

  using Load = cub::BlockLoad<In, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<Out, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using BlockScan = cub::BlockScan<Carry, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  struct Shared {
    union {
      typename Load::TempStorage load;
      typename Store::TempStorage store;
    };
    typename BlockScan::TempStorage scan;
  };

  Shared& shared;
  long long start, first;
  int length, valid;
  In items[ITEMS];

  __device__ ScanTile(Shared& shared, const In* in, long long n) : shared(shared) {
    start = 1LL * blockIdx.x * (THREADS * ITEMS);
    first = start + threadIdx.x * ITEMS;
    length = min(n - start, 1LL * THREADS * ITEMS);
    valid = length - threadIdx.x * ITEMS;
    if (length == THREADS * ITEMS) {
      Load(shared.load).Load(in + start, items);
    } else {
      Load(shared.load).Load(in + start, items, length, in[start]);
    }
  }

  /** Turns each thread's sum into that of all elements before its own. */
  template <class Add>
  __device__ Carry before(Carry own, Word* states, Add add, Carry identity) {
    LookBack<Carry, Add, M::EXACT> lookBack(states, add, identity);
    BlockScan(shared.scan).ExclusiveScan(own, own, add, lookBack);
    return own;
  }

  __device__ void store(Out* out, Out (&results)[ITEMS]) {
    if (length == THREADS * ITEMS) {
      Store(shared.store).Store(out + start, results);
    } else {
      Store(shared.store).Store(out + start, results, length);
    }
  }
};

/** The whole array as one segment. What lies beyond its end changes no result that is stored. */
template <class M>
__device__ void scanAll(M m, const typename M::In* in, typename M::Out* out, Scan job) {
  using Tile = ScanTile<M, typename M::Sum, 156>;
  __shared__ typename Tile::Shared shared;
  Tile tile(shared, in, job.n);
  auto sum = m.identity();
#pragma unroll
  for (auto item : tile.items) sum = m(sum, m.load(item, 0));
  sum = tile.before(sum, job.states, m, m.identity());

  typename M::Out results[Tile::ITEMS];
#pragma unroll
  for (int i = 0; i < Tile::ITEMS; i++) {
    auto next = m(sum, m.load(tile.items[i], 0));
    results[i] = m.result(job.task == EXCLUSIVE ? sum : next);
    sum = next;
  }
  tile.store(out, results);
}

/** The sum since the last head, and how many heads there were. */
template <class Sum>
struct Carried {
  Sum sum;
  long long heads;
};

template <class M>
__device__ void scanSegments(M m, const typename M::In* in, typename M::Out* out, Scan job) {
  if (job.task == MARK_EMPTY) {
    long long at = 1LL * blockIdx.x * THREADS + threadIdx.x;
    if (at < job.count) m.store(job, out, at, m.identity(), 0);
    return;
  }
  using Carry = Carried<typename M::Sum>;
  using Tile = ScanTile<M, Carry, 60>;
  __shared__ typename Tile::Shared shared;
  Tile tile(shared, in, job.n);
  unsigned heads = tile.valid > 0 ? job.headsFrom(tile.first) : 0;
  auto take = [&](typename M::Sum& sum, int i) {
    if (heads >> i & 1) sum = m.identity();
    auto before = sum;
    if (i < tile.valid) sum = m(sum, m.load(tile.items[i], tile.first + i));
    return before;
  };

  Carry carry = {m.identity(), __popc(heads % (1 << Tile::ITEMS))};
#pragma unroll
  for (int i = 0; i < Tile::ITEMS; i++) take(carry.sum, i);
  auto add = [m](const Carry& a, const Carry& b) { return Carry{b.heads ? b.sum : m(a.sum, b.sum), a.heads + b.heads}; };
  carry = tile.before(carry, job.states, add, {m.identity(), 0});

  if (job.task != REDUCE) {
    typename M::Out results[Tile::ITEMS];
#pragma unroll
    for (int i = 0; i < Tile::ITEMS; i++) {
      auto before = take(carry.sum, i);
      results[i] = m.result(job.task == EXCLUSIVE ? before : carry.sum);
    }
    return tile.store(out, results);
  }

  // Registers cannot be indexed, and most threads end no segment. So only those read their items again.
  unsigned tails = heads >> 1 | (tile.valid > 0 && tile.valid <= Tile::ITEMS && tile.start + tile.length == job.n ? 1 << (tile.valid - 1) : 0);
  tails %= 1 << max(0, min(tile.valid, Tile::ITEMS));
#pragma unroll 1
  for (long long at = tile.first; tails != 0; at++, heads >>= 1, tails >>= 1) {
    if (heads & 1) carry = {m.identity(), carry.heads + 1};
    carry.sum = m(carry.sum, m.load(in[at], at));
    if (tails & 1) {
      long long segment = job.offsets ? job.segmentOf(at) : carry.heads - 1;
      if (job.offsets && (segment < 0 || segment >= job.count)) continue;
      m.store(job, out, segment, carry.sum, job.heads ? 0 : segment * job.count);
    }
  }
}

}  // namespace warpjar::detail
