// How a block learns the sum of all tiles before its own, within one launch.
#pragma once

#include <cub/util_ptx.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace warpjar::detail {

constexpr int THREADS = 256;
constexpr unsigned WHOLE_WARP = ~0u;

using Word = unsigned long long;

__device__ inline void publish(Word* to, Word word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(word) : "memory");
}

__device__ inline Word poll(const Word* from) {
  Word word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
  return word;
}

/** Earlier blocks have started, so they answer soon. A launch that is wrong fails, and does not hang. */
__device__ inline void countTry(unsigned& tries) {
  if (++tries == 1 << 26) __trap();
}

struct AddCounts : cuda::std::plus<> {};

/**
 * Each tile publishes its own sum, and later the sum up to its end. Its state is words that start as
 * zeros. Each holds four bytes of the sum and says which sum that is, so no fence is needed.
 *
 * Unless the operator is EXACT, the sums are added strictly from the left. The result then does not
 * depend on which tiles had finished.
 */
template <class Sum, class Add, bool EXACT>
class LookBack {
  // A count is below 2^62, and fits in one word.
  static constexpr bool IS_COUNT = cuda::std::is_same_v<Add, AddCounts>;
  static constexpr int WORDS = IS_COUNT ? 1 : (sizeof(Sum) + 3) / 4;
  using Part = cuda::std::conditional_t<IS_COUNT, Word, unsigned>;
  static constexpr unsigned FULL_GRID = 500, NANOS_BEFORE_POLLING = 750, NANOS_BETWEEN_POLLS = 100;
  enum Stage : unsigned { NOTHING, OWN, RUNNING };

  Word* states;
  Add add;
  Sum identity;

  __device__ void tell(Stage stage, const Sum& sum) const {
    Part parts[WORDS] = {};
    memcpy(parts, &sum, sizeof sum);
#pragma unroll
    for (int i = 0; i < WORDS; i++) publish(states + 1LL * blockIdx.x * WORDS + i, Word(stage) << 62 | parts[i]);
  }

  /** Reads the 32 tiles before `end`, and returns the lanes that got a running sum. */
  __device__ unsigned read(long long end, Sum& sum) const {
    long long tile = end - 32 + threadIdx.x;
    Part parts[WORDS] = {};
    unsigned stage = OWN;
    for (unsigned tries = 0;; countTry(tries), __nanosleep(NANOS_BETWEEN_POLLS)) {
      bool isWhole = true;
#pragma unroll
      for (int i = 0; i < WORDS && tile >= 0; i++) {
        Word word = poll(states + tile * WORDS + i);
        isWhole &= i == 0 || word >> 62 == stage;
        stage = word >> 62;
        parts[i] = word << 2 >> 2;
      }
      if (__all_sync(WHOLE_WARP, isWhole && stage != NOTHING)) break;
    }
    memcpy(&sum, parts, sizeof sum);
    return __ballot_sync(WHOLE_WARP, stage == RUNNING);
  }

  __device__ static int lastOf(unsigned lanes) { return 31 - __clz(lanes | 1); }

  __device__ Sum inAnyGrouping() const {
    typename cub::WarpReduce<Sum>::TempStorage unused;
    Sum before = identity, sum;
    for (long long end = blockIdx.x;; end -= 32) {
      unsigned running = read(end, sum);
      sum = cub::WarpReduce<Sum>(unused).Reduce(threadIdx.x >= lastOf(running) ? sum : identity, add);
      before = add(cub::ShuffleIndex<32>(sum, 0, WHOLE_WARP), before);
      if (running) return before;
    }
  }

  __device__ Sum fromTheLeft() const {
    Sum before = identity, sum;
    long long end = blockIdx.x;
    unsigned running;
    while (!(running = read(end, sum))) end -= 32;
    for (;; running = read(end, sum)) {
#pragma unroll 4
      for (int lane = lastOf(running); lane < 32; lane++) {
        Sum next = cub::ShuffleIndex<32>(sum, lane, WHOLE_WARP);
        before = running >> lane & 1 ? next : add(before, next);
      }
      if ((end += 32) > blockIdx.x) return before;
    }
  }

 public:
  /** A grid of one block needs no states. */
  __device__ LookBack(Word* states, Add add, Sum identity) : states(states), add(add), identity(identity) {}

  /** The block's first warp gives its tile's sum, and gets that of all before. */
  __device__ Sum operator()(const Sum& own) const {
    if (blockIdx.x == 0) {
      if (threadIdx.x == 0 && gridDim.x > 1) tell(RUNNING, own);
      return identity;
    }
    if (threadIdx.x == 0) tell(OWN, own);
    // In a full GPU the answer is never there at once, and polls would slow those who write it.
    if (gridDim.x > FULL_GRID) __nanosleep(NANOS_BEFORE_POLLING);
    Sum before;
    if constexpr (EXACT) {
      before = inAnyGrouping();
    } else {
      before = fromTheLeft();
    }
    if (threadIdx.x == 0) tell(RUNNING, add(before, own));
    return before;
  }
};

}  // namespace warpjar::detail
