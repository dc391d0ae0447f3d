// A warpgroup's products: 64 rows of a left panel times N of a right one, over the ring's steps.
#pragma once

#include "hopper_pipeline.cuh"

namespace hopper {

// An instruction names each of its N / 2 sums. They are words, which hold floats or ints.
#define NAMES_16 "%0,%1,%2,%3,%4,%5,%6,%7"
#define NAMES_64 NAMES_16 \
  ",%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23" \
  ",%24,%25,%26,%27,%28,%29,%30,%31"
#define NAMES_128 NAMES_64 \
  ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47" \
  ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define NAMES_256 NAMES_128 \
  ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79" \
  ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95" \
  ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111" \
  ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define SUMS_16(s) \
  "+r"((s)[0]), "+r"((s)[1]), "+r"((s)[2]), "+r"((s)[3]), "+r"((s)[4]), "+r"((s)[5]), "+r"((s)[6]), "+r"((s)[7])
#define SUMS_64(s) SUMS_16(s), SUMS_16(s + 8), SUMS_16(s + 16), SUMS_16(s + 24)
#define SUMS_128(s) SUMS_64(s), SUMS_64(s + 32)
#define SUMS_256(s) SUMS_128(s), SUMS_128(s + 64)

#define WGMMA_OF(WIDTH, TYPES, LEFT, RIGHT, ADDS, TAIL)                                          \
  if constexpr (N == WIDTH) {                                                                    \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, " ADDS ", 0; wgmma.mma_async.sync.aligned.m64n" \
                 #WIDTH TYPES " {" NAMES_##WIDTH "}, " LEFT ", " RIGHT ", p" TAIL "; }"          \
                 : SUMS_##WIDTH(sums) : "l"(left), "l"(right), "r"(int(adds)));                  \
  }

#define INSTRUCTION(NAME, TYPES, TAIL)                                                    \
  struct NAME {                                                                           \
    template <int N>                                                                      \
    __device__ static void issue(unsigned* sums, size_t left, size_t right, bool adds) {  \
      WGMMA_OF(16, TYPES, "%8", "%9", "%10", TAIL)                                        \
      WGMMA_OF(64, TYPES, "%32", "%33", "%34", TAIL)                                      \
      WGMMA_OF(128, TYPES, "%64", "%65", "%66", TAIL)                                     \
      WGMMA_OF(256, TYPES, "%128", "%129", "%130", TAIL)                                  \
    }                                                                                     \
  };

// Only 16-bit operands can be transposed. K marks one whose lines run along k, and O the other kind.
INSTRUCTION(F16KK, "k16.f32.f16.f16", ", 1, 1, 0, 0")
INSTRUCTION(F16KO, "k16.f32.f16.f16", ", 1, 1, 0, 1")
INSTRUCTION(F16OK, "k16.f32.f16.f16", ", 1, 1, 1, 0")
INSTRUCTION(F16OO, "k16.f32.f16.f16", ", 1, 1, 1, 1")
INSTRUCTION(Bf16KK, "k16.f32.bf16.bf16", ", 1, 1, 0, 0")
INSTRUCTION(Bf16KO, "k16.f32.bf16.bf16", ", 1, 1, 0, 1")
INSTRUCTION(Bf16OK, "k16.f32.bf16.bf16", ", 1, 1, 1, 0")
INSTRUCTION(Bf16OO, "k16.f32.bf16.bf16", ", 1, 1, 1, 1")
INSTRUCTION(Tf32, "k8.f32.tf32.tf32", ", 1, 1")
INSTRUCTION(Int8, "k32.s32.s8.s8", "")
INSTRUCTION(E4E4, "k32.f32.e4m3.e4m3", ", 1, 1")
INSTRUCTION(E4E5, "k32.f32.e4m3.e5m2", ", 1, 1")
INSTRUCTION(E5E4, "k32.f32.e5m2.e4m3", ", 1, 1")
INSTRUCTION(E5E5, "k32.f32.e5m2.e5m2", ", 1, 1")

/** Slabs within a stage. */
struct Panel {
  unsigned offset;
  int type;
  bool kContiguous;

  /** Describes one of the four parts of a step: swizzled lines, with 1,024 bytes to each eight. */
  __device__ size_t descriptor(unsigned stage, int part) const {
    unsigned start = stage + offset / 16 + part * (kContiguous ? DEPTH_BYTES : SLAB_BYTES) / 4 / 16;
    return 1ull << 62 | 1024ull / 16 << 32 | (start + (SLAB_BYTES / 16 << 16));
  }
};

/** Waits for all but the latest PENDING steps. */
template <int PENDING>
__device__ void awaitProducts() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

/** Keeps the compiler from moving a use of the sums across this point. */
template <int COUNT>
__device__ void pin(unsigned (&sums)[COUNT]) {
#pragma unroll
  for (unsigned& sum : sums) asm volatile("" : "+r"(sum)::"memory");
}

template <int N, class Stages>
struct Products {
  Stages& ring;
  Panel left, right;
  int steps;
  bool isPair;
  unsigned (&sums)[N / 2];

  template <class Instruction, int WIDTH>
  __device__ void startStep(unsigned* into, unsigned rightStage, bool adds) const {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int part = 0; part < 4; part++) {
      Instruction::template issue<WIDTH>(into, left.descriptor(ring.units(), part),
                                         right.descriptor(rightStage, part), adds || part > 0);
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  /** One step runs while the next is queued. */
  template <class Instruction>
  __device__ void overlapped() {
    // If the loop could be skipped, ptxas would make each instruction wait for the one before.
    int step = 0;
#pragma unroll 1
    do {
      ring.awaitFull();
      startStep<Instruction, N>(sums, ring.units(), step > 0);
      awaitProducts<1>();
      if (step > 0) ring.releasePrevious(isPair);
      ring.advance();
    } while (++step < steps);
    awaitProducts<0>();
    pin(sums);
    ring.releasePrevious(isPair);
  }

  /** The tensor cores sum fp8 products in 14 bits, so each step is added to the floats here. */
  template <class Instruction>
  __device__ void promoted() {
    constexpr int WIDTH = N < 128 ? N : 128;
    unsigned ofStep[WIDTH / 2];
#pragma unroll
    for (unsigned& sum : sums) sum = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
      ring.awaitFull();
#pragma unroll
      for (int from = 0; from < N; from += WIDTH) {
        pin(ofStep);
        startStep<Instruction, WIDTH>(ofStep, ring.units() + from * DEPTH_BYTES / 16, false);
        awaitProducts<0>();
        pin(ofStep);
        if (from + WIDTH == N) ring.advance(), ring.releasePrevious(isPair);
#pragma unroll
        for (int i = 0; i < WIDTH / 2; i++) {
          unsigned& sum = sums[from / 2 + i];
          sum = __float_as_uint(__uint_as_float(sum) + __uint_as_float(ofStep[i]));
        }
      }
    }
  }

  template <class KK, class KO, class OK, class OO>
  __device__ void ofHalves() {
    if (right.kContiguous) return left.kContiguous ? overlapped<KK>() : overlapped<OK>();
    // A narrower panel is never transposed.
    if constexpr (N >= SLAB) left.kContiguous ? overlapped<KO>() : overlapped<OO>();
  }

  /** Leaves the sums of at least one step. */
  __device__ void run() {
    switch (left.type) {
      case F16: return ofHalves<F16KK, F16KO, F16OK, F16OO>();
      case BF16: return ofHalves<Bf16KK, Bf16KO, Bf16OK, Bf16OO>();
      case TF32: return overlapped<Tf32>();
      case I8: return overlapped<Int8>();
      case E4M3: return right.type == E4M3 ? promoted<E4E4>() : promoted<E4E5>();
      default: return right.type == E4M3 ? promoted<E5E4>() : promoted<E5E5>();
    }
  }
};

}  // namespace hopper
