// Phases that repeat on the device. docs/megakernels.md is the manual.
//
//   WARPJAR_MEGAKERNEL(solve, Solver,
//       scratch(sums, float, per_block(1)),
//       phase(relax, uses(sums)),
//       phase(swap, after(relax)),
//       until(settled, uses(sums)));
//
//   __device__ void relax(const Solver&, warpjar::Round, float* sums);     // every thread
//   __device__ bool settled(const Solver&, warpjar::Round, float* sums);   // one thread
#pragma once

namespace warpjar {

// NVRTC has no <type_traits>.
namespace traits {
template <bool> struct Flag {};
template <bool, class Yes, class No> struct Choice { using type = No; };
template <class Yes, class No> struct Choice<true, Yes, No> { using type = Yes; };
template <class, class> struct Same { static constexpr bool value = false; };
template <class T> struct Same<T, T> { static constexpr bool value = true; };
}  // namespace traits

struct Round {
  int index;        // From 0.
  int blocks;       // Those of every phase. Unlike gridDim, it holds in an until function too.
  long long items;  // What Java gave to Iteration.over.
};

// This thread's share of the indices below a count: for (int i : warpjar::each(n)).
template <class Index>
class Share {
  // Unsigned, so that the step past the last index cannot overflow.
  using Position = typename traits::Choice<(sizeof(Index) < 8 && Index(-1) < Index(1)), unsigned,
                                           unsigned long long>::type;
  Position at, count;

 public:
  __device__ explicit Share(Index n)
      : at(blockIdx.x * blockDim.x + threadIdx.x), count(n > 0 ? n : 0) {}
  __device__ Share begin() const { return *this; }
  __device__ Share end() const { return *this; }
  __device__ bool operator!=(const Share&) const { return at < count; }
  __device__ void operator++() { at += gridDim.x * blockDim.x; }
  __device__ Index operator*() const { return static_cast<Index>(at); }
};

template <class Index>
__device__ Share<Index> each(Index count) {
  return Share<Index>(count);
}

// Layouts and kernels' parameters below are version 1 of a contract with MegakernelBindingV1.
namespace megakernel_v1 {

// Starts as zeros.
struct Control {
  int rounds;  // How many have ended.
  int stopped;
  int again;
  int votes;
  unsigned barriers[2];
};

struct Run {
  Control* control;
  long long items;
  int limit;
  int ahead;   // This launch's round, less control->rounds.
  int layers;  // For the fused kernel.
  int blocks;
  // Null, or what spares the fused kernel's host a copy after this run and a fill before the next.
  Control* report;  // In the host's memory.
  Control* next;

  __device__ Round round() const { return {control->rounds + ahead, blocks, items}; }

  __device__ void record(int rounds, bool stop) const {
    control->rounds = rounds;
    control->stopped = stop;
    control->again = !stop && rounds < limit;
    control->votes = 0;
  }
};

// The grid's barrier. A counter's low half gains 1 for each block that arrives, and its high half 1
// for each that wants another round. Two counters take turns, so a block that runs ahead cannot
// change the one that a slow block still reads.
class Barrier {
  static constexpr unsigned kVote = 1 << 16;

  size_t counter;  // An address in global memory.
  unsigned before = 0, otherBefore = 0;

  __device__ void add(unsigned amount) const {
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(counter), "r"(amount) : "memory");
  }

  __device__ bool arrivesLast() const {
    unsigned seen;
    asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;"
                 : "=r"(seen) : "l"(counter) : "memory");
    return seen - before == gridDim.x - 1;
  }

  __device__ unsigned await(unsigned arrivals) const {
    unsigned seen;
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 13
    // One fence at the end is quicker than one in every poll.
    do {
      asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
    } while ((seen - before) % kVote != arrivals);
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    do {
      asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
    } while ((seen - before) % kVote != arrivals);
#endif
    return seen - before;
  }

  __device__ void leave(unsigned gained) {
    unsigned after = before + gained;
    before = otherBefore;
    otherBefore = after;
    counter ^= sizeof(unsigned);
  }

 public:
  __device__ explicit Barrier(Control* control)
      : counter(__cvta_generic_to_global(control->barriers)) {}

  // Each kind follows a __syncthreads().
  __device__ void pass() {
    if (gridDim.x > 1) {
      if (threadIdx.x == 0) {
        add(1);
        leave(await(gridDim.x));
      }
      __syncthreads();
    }
  }

  // Returns whether any block voted.
  __device__ bool poll(bool blockVotes) {
    if (gridDim.x == 1) {
      return blockVotes;
    }
    unsigned gained = 0;
    if (threadIdx.x == 0) {
      add(1 + blockVotes * kVote);
      gained = await(gridDim.x);
      leave(gained);
    }
    return __syncthreads_or(gained >= kVote);
  }

  // As poll, but the last block to arrive casts the only vote while the others wait. If each read
  // the condition for itself, a fast block could change it in the next round under a slow one.
  template <class Vote>
  __device__ bool decide(Vote vote) {
    unsigned gained = 0;
    if (threadIdx.x == 0) {
      if (gridDim.x == 1) {
        gained = vote() * kVote;
      } else if (arrivesLast()) {
        gained = 1 + vote() * kVote;
        add(gained);
        gained += gridDim.x;
      } else {
        gained = await(gridDim.x + 1);
      }
      leave(gained);
    }
    return __syncthreads_or(gained >= kVote);
  }
};

// Runs a phase, and returns whether a thread of the block voted.
template <class Phase>
__device__ __forceinline__ bool run_phase(Phase phase, traits::Flag<true>) {
  static_assert(traits::Same<decltype(phase()), bool>::value, "a phase with votes() returns bool");
  return __syncthreads_or(phase());
}

template <class Phase>
__device__ __forceinline__ bool run_phase(Phase phase, traits::Flag<false>) {
  static_assert(traits::Same<decltype(phase()), void>::value, "a phase without votes() returns void");
  phase();
  return false;
}

template <class Program, class State, class Layers>
__device__ __forceinline__ void iterate(const Program& program, const State& state, Run run,
                                        const Layers& layers) {
  Barrier barrier(run.control);
  Round round{0, run.blocks, run.items};
  bool again = true;
  for (; again && round.index < run.limit; round.index++) {
    bool votes = false;
    int layer = 0;
#pragma unroll 1
    while (true) {
      votes |= program.warpjar_layer(state, round, layers, layer);
      if (++layer == run.layers) {
        break;
      }
      barrier.pass();
    }
    if (Program::warpjar_has_until) {
      again = barrier.decide([&] { return !program.warpjar_stops(state, round); });
    } else if (Program::warpjar_has_votes) {
      again = barrier.poll(votes);
    } else {
      barrier.pass();
    }
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    run.record(round.index, !again);
    if (run.report) {
      run.report->rounds = round.index;
      run.report->stopped = !again;
      run.next->barriers[0] = run.next->barriers[1] = 0;
    }
  }
}

}  // namespace megakernel_v1
}  // namespace warpjar

// Each pass below expands all the clauses in its own way. warpjar_declaration never runs: its
// parameters' types tell the build what was declared.
#define WARPJAR_MEGAKERNEL(name, State, ...)                                                       \
  namespace warpjar_megakernel_v1_##name {                                                         \
  using warpjar_State = State;                                                                     \
  using warpjar_Run = ::warpjar::megakernel_v1::Run;                                               \
  constexpr int warpjar_threads = WARPJAR_EACH(THREADS, __VA_ARGS__) 512;                          \
  struct warpjar_Clauses {                                                                         \
    enum class warpjar_Block { threads = warpjar_threads } block;                                  \
    WARPJAR_EACH(DECLARE, __VA_ARGS__)                                                             \
  };                                                                                               \
  __global__ void warpjar_declaration(warpjar_State state, warpjar_Clauses clauses) {}             \
  struct warpjar_Layers { WARPJAR_EACH(PLACE, __VA_ARGS__) };                                      \
  struct warpjar_Program {                                                                         \
    WARPJAR_EACH(MEMBER, __VA_ARGS__)                                                              \
    static constexpr bool warpjar_has_until = WARPJAR_EACH(UNTIL, __VA_ARGS__) false;              \
    static constexpr bool warpjar_has_votes = WARPJAR_EACH(VOTES, __VA_ARGS__) false;              \
    __device__ __forceinline__ bool warpjar_layer(                                                 \
        WARPJAR_PARAMETERS, const warpjar_Layers& warpjar_layers, int warpjar_now) const {         \
      bool warpjar_votes = false;                                                                  \
      WARPJAR_EACH(FUSE, __VA_ARGS__)                                                              \
      return warpjar_votes;                                                                        \
    }                                                                                              \
    __device__ __forceinline__ bool warpjar_stops(WARPJAR_PARAMETERS) const {                      \
      return WARPJAR_EACH(STOP, __VA_ARGS__) false;                                                \
    }                                                                                              \
  };                                                                                               \
  WARPJAR_EACH(KERNEL, __VA_ARGS__)                                                                \
  __global__ void finish(warpjar_State state, warpjar_Run run, warpjar_Program scratch) {          \
    ::warpjar::Round round = run.round();                                                          \
    bool unwanted = warpjar_Program::warpjar_has_votes && !run.control->votes;                     \
    run.record(round.index + 1, unwanted || scratch.warpjar_stops(state, round));                  \
  }                                                                                                \
  __global__ void __launch_bounds__(warpjar_threads)                                               \
      fused(warpjar_State state, warpjar_Run run, warpjar_Program scratch, warpjar_Layers layers) {\
    ::warpjar::megakernel_v1::iterate(scratch, state, run, layers);                                \
  }                                                                                                \
  }                                                                                                \
  static_assert(true, "")

// A missing clause or option is an empty argument, which pastes to an empty macro.
#define WARPJAR_EACH(pass, ...) \
  WARPJAR_EACH_OF(WARPJAR_##pass##_, __VA_ARGS__,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,)
#define WARPJAR_EACH_OF(_, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, A, B, C, D, E, F, G, H, \
                        I, J, K, L, M, N, O, P, extra, ...)                                        \
  _##a _##b _##c _##d _##e _##f _##g _##h _##i _##j _##k _##l _##m _##n _##o _##p _##A _##B _##C   \
  _##D _##E _##F _##G _##H _##I _##J _##K _##L _##M _##N _##O _##P WARPJAR_EXTRA_##extra
#define WARPJAR_EXTRA_
#define WARPJAR_EXTRA_phase(...) a_megakernel_has_at_most_32_clauses
#define WARPJAR_EXTRA_scratch(...) a_megakernel_has_at_most_32_clauses
#define WARPJAR_EXTRA_threads(...) a_megakernel_has_at_most_32_clauses
#define WARPJAR_EXTRA_until(...) a_megakernel_has_at_most_32_clauses
#define WARPJAR_OPTIONS(pass, ...) WARPJAR_OPTIONS_OF(WARPJAR_##pass##_, __VA_ARGS__,,,,)
#define WARPJAR_OPTIONS_OF(_, a, b, c, d, ...) _##a _##b _##c _##d

// Passes over a clause's options.

#define WARPJAR_FIELD_
#define WARPJAR_FIELD_after(...) enum class warpjar_After { __VA_ARGS__ } after;
#define WARPJAR_FIELD_uses(...) enum class warpjar_Uses { __VA_ARGS__ } uses;
#define WARPJAR_FIELD_votes() char votes;
#define WARPJAR_FIELD_per_item(count) WARPJAR_BYTES(per_item, count)
#define WARPJAR_FIELD_per_block(count) WARPJAR_BYTES(per_block, count)
#define WARPJAR_FIELD_fixed(count) WARPJAR_BYTES(fixed, count)
#define WARPJAR_BYTES(field, count)                                \
  enum class warpjar_##field : long long {                         \
    bytes = static_cast<long long>(sizeof(warpjar_Type)) * (count) \
  } field;

#define WARPJAR_ARGUMENTS_
#define WARPJAR_ARGUMENTS_after(...)
#define WARPJAR_ARGUMENTS_uses(...) , __VA_ARGS__
#define WARPJAR_ARGUMENTS_votes()
#define WARPJAR_PARAMETERS const warpjar_State &warpjar_state, ::warpjar::Round warpjar_round
#define WARPJAR_CALL(name, ...) \
  name(warpjar_state, warpjar_round WARPJAR_OPTIONS(ARGUMENTS, __VA_ARGS__))

#define WARPJAR_VOTER_
#define WARPJAR_VOTER_after(...)
#define WARPJAR_VOTER_uses(...)
#define WARPJAR_VOTER_votes() true ||

// Passes over the clauses.

#define WARPJAR_THREADS_
#define WARPJAR_THREADS_phase(...)
#define WARPJAR_THREADS_scratch(...)
#define WARPJAR_THREADS_threads(count) true ? (count) :
#define WARPJAR_THREADS_until(...)

#define WARPJAR_DECLARE_
#define WARPJAR_DECLARE_phase(...) WARPJAR_DECLARE_STEP(phase_, __VA_ARGS__,)
#define WARPJAR_DECLARE_scratch(name, Type, ...) \
  struct warpjar_scratch_##name {                \
    using warpjar_Type = Type;                   \
    WARPJAR_OPTIONS(FIELD, __VA_ARGS__)          \
  } scratch_##name;
#define WARPJAR_DECLARE_threads(count) struct warpjar_OneThreadsClause {};
#define WARPJAR_DECLARE_until(...) WARPJAR_DECLARE_STEP(until_, __VA_ARGS__,)
#define WARPJAR_DECLARE_STEP(kind, name, ...) \
  struct warpjar_##kind##name { char declared; WARPJAR_OPTIONS(FIELD, __VA_ARGS__) } kind##name;

#define WARPJAR_PLACE_
#define WARPJAR_PLACE_phase(...) WARPJAR_PLACE_STEP(__VA_ARGS__,)
#define WARPJAR_PLACE_scratch(...)
#define WARPJAR_PLACE_threads(count)
#define WARPJAR_PLACE_until(...)
#define WARPJAR_PLACE_STEP(name, ...) int name;

#define WARPJAR_MEMBER_
#define WARPJAR_MEMBER_phase(...) WARPJAR_MEMBER_STEP(__VA_ARGS__,)
#define WARPJAR_MEMBER_scratch(name, Type, ...) Type* name;
#define WARPJAR_MEMBER_threads(count)
#define WARPJAR_MEMBER_until(...)
#define WARPJAR_MEMBER_STEP(name, ...)                                                            \
  static constexpr bool warpjar_votes_##name = WARPJAR_OPTIONS(VOTER, __VA_ARGS__) false;         \
  __device__ __forceinline__ bool warpjar_run_##name(WARPJAR_PARAMETERS) const {                  \
    return ::warpjar::megakernel_v1::run_phase([&] { return WARPJAR_CALL(name, __VA_ARGS__); },   \
                                               warpjar::traits::Flag<warpjar_votes_##name>()); \
  }

#define WARPJAR_UNTIL_
#define WARPJAR_UNTIL_phase(...)
#define WARPJAR_UNTIL_scratch(...)
#define WARPJAR_UNTIL_threads(count)
#define WARPJAR_UNTIL_until(...) true ||

#define WARPJAR_VOTES_
#define WARPJAR_VOTES_phase(...) WARPJAR_VOTES_STEP(__VA_ARGS__,)
#define WARPJAR_VOTES_scratch(...)
#define WARPJAR_VOTES_threads(count)
#define WARPJAR_VOTES_until(...)
#define WARPJAR_VOTES_STEP(name, ...) warpjar_votes_##name ||

#define WARPJAR_STOP_
#define WARPJAR_STOP_phase(...)
#define WARPJAR_STOP_scratch(...)
#define WARPJAR_STOP_threads(count)
#define WARPJAR_STOP_until(...) WARPJAR_STOP_STEP(__VA_ARGS__,)
#define WARPJAR_STOP_STEP(name, ...) WARPJAR_CALL(name, __VA_ARGS__) ||

// The block meets after each phase, since the next one may use the same __shared__ memory.
#define WARPJAR_FUSE_
#define WARPJAR_FUSE_phase(...) WARPJAR_FUSE_STEP(__VA_ARGS__,)
#define WARPJAR_FUSE_scratch(...)
#define WARPJAR_FUSE_threads(count)
#define WARPJAR_FUSE_until(...)
#define WARPJAR_FUSE_STEP(name, ...)                                   \
  if (warpjar_layers.name == warpjar_now) {                            \
    warpjar_votes |= warpjar_run_##name(warpjar_state, warpjar_round); \
    if (!warpjar_votes_##name) __syncthreads();                        \
  }

#define WARPJAR_KERNEL_
#define WARPJAR_KERNEL_phase(...) WARPJAR_KERNEL_STEP(__VA_ARGS__,)
#define WARPJAR_KERNEL_scratch(...)
#define WARPJAR_KERNEL_threads(count)
#define WARPJAR_KERNEL_until(...)
#define WARPJAR_KERNEL_STEP(name, ...)                                              \
  __global__ void __launch_bounds__(warpjar_threads)                                \
      phase_##name(warpjar_State state, warpjar_Run run, warpjar_Program scratch) { \
    if (scratch.warpjar_run_##name(state, run.round()) && threadIdx.x == 0) {       \
      atomicOr(&run.control->votes, 1);                                             \
    }                                                                               \
  }
