// How operands reach the tensor cores: cp.async to shared memory, then ldmatrix to registers.
#pragma once

#include "problem.cuh"

namespace tensor {

/** A panel is 64 bytes deep along k, and is copied in chunks of 16. */
constexpr int DEPTH_BYTES = 64, CHUNK_BYTES = 16;

/**
 * OUTER x DEPTH elements in shared memory, in lines that run as the operand's do. The chunks of a
 * line are permuted so that neither copies nor fragment loads meet in a bank. An offset is linear
 * under XOR, which lets one kernel serve every transpose at the cost of a few registers.
 */
template <class T, int OUTER>
struct Panel {
  static constexpr int DEPTH = DEPTH_BYTES / sizeof(T), PER_CHUNK = CHUNK_BYTES / sizeof(T);
  static constexpr int BYTES = OUTER * DEPTH_BYTES;

  __device__ static unsigned offset(bool kContiguous, unsigned outer, unsigned k) {
    if (kContiguous) return outer * DEPTH_BYTES + (k * sizeof(T) ^ outer / 2 % 4 * CHUNK_BYTES);
    unsigned twist = sizeof(T) == 1 ? k / 4 % 4 * 2 : sizeof(T) == 2 ? k % 8 : k % 4 * 2;
    return k * OUTER * sizeof(T) + (outer * sizeof(T) ^ twist * CHUNK_BYTES);
  }
};

/** For operands that cp.async cannot read: it needs addresses that are multiples of 16. */
template <class T>
__device__ void copyUnaligned(char* to, const T* from, int count) {
#pragma unroll 1
  for (int i = 0; i < CHUNK_BYTES / sizeof(T); i++) {
    reinterpret_cast<T*>(to)[i] = i < count ? from[i] : T{};
  }
}

/** Copies this thread's chunks of successive panels. Whatever lies beyond the operand is zero. */
template <class T, int OUTER, int THREADS>
class PanelCopy {
  using Shape = Panel<T, OUTER>;
  static constexpr int CHUNKS = Shape::BYTES / CHUNK_BYTES / THREADS;

  const T *origin, *next;
  long long chunkGap, advance;
  int k, outer, lineGap, outerLeft;
  unsigned firstTarget;
  bool kContiguous, aligned, interior;

  // A thread's chunks are a whole period of the permutation apart.
  static_assert(THREADS % OUTER == 0);
  __device__ unsigned target(int chunk) const { return firstTarget + chunk * THREADS * CHUNK_BYTES; }

  __device__ void copyEdge(char* panel, int kLeft) const {
#pragma unroll 1
    for (int i = 0; i < CHUNKS; i++) {
      int outerRoom = outerLeft - outer - (kContiguous ? i * lineGap : 0);
      int kRoom = kLeft - k - (kContiguous ? 0 : i * lineGap);
      int count = outerRoom <= 0 || kRoom <= 0 ? 0 : kContiguous ? kRoom : outerRoom;
      if (aligned) {
        unsigned to = __cvta_generic_to_shared(panel + target(i));
        const T* from = count > 0 ? next + i * chunkGap : origin;
        int bytes = min(count, Shape::PER_CHUNK) * sizeof(T);
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(bytes));
      } else {
        copyUnaligned(panel + target(i), next + i * chunkGap, count);
      }
    }
  }

 public:
  __device__ explicit PanelCopy(const Operand<T>& from)
      : origin(from.origin), outerLeft(from.outerLeft), kContiguous(from.kContiguous) {
    unsigned perLine = kContiguous ? DEPTH_BYTES / CHUNK_BYTES : OUTER / Shape::PER_CHUNK;
    int line = threadIdx.x / perLine, place = threadIdx.x % perLine * Shape::PER_CHUNK;
    k = kContiguous ? place : line;
    outer = kContiguous ? line : place;
    lineGap = THREADS / perLine;
    firstTarget = Shape::offset(kContiguous, outer, k);
    next = origin + 1LL * line * from.ld + place;
    chunkGap = 1LL * lineGap * from.ld;
    advance = kContiguous ? Shape::DEPTH : 1LL * Shape::DEPTH * from.ld;
    aligned = (reinterpret_cast<size_t>(origin) | from.ld * sizeof(T)) % CHUNK_BYTES == 0;
    interior = aligned && outerLeft >= OUTER;
  }

  __device__ void start(char* panel, int kLeft) {
    if (interior && kLeft >= Shape::DEPTH) {
      unsigned base = __cvta_generic_to_shared(panel);
#pragma unroll
      for (int i = 0; i < CHUNKS; i++) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(base + target(i)),
                     "l"(next + i * chunkGap));
      }
    } else if (kLeft > 0) {
      copyEdge(panel, kLeft);
    }
    next += advance;
  }
};

/**
 * Reads a warp's fragments: 16 outer indices by half a panel's depth, in four registers. For A the
 * second register has the upper 8 outer indices; for B it has the upper half along k.
 */
template <class T, int OUTER, bool IS_A>
class FragmentReader {
  using Shape = Panel<T, OUTER>;

  unsigned start;
  bool kContiguous;

  __device__ static unsigned outerOf(unsigned part) { return (IS_A ? part % 2 : part / 2) * 8; }
  __device__ static unsigned kOf(unsigned part) {
    return (IS_A ? part / 2 : part % 2) * Shape::PER_CHUNK;
  }

  /** A register's worth of steps along k, which lie in lines of their own. */
  __device__ static unsigned gather(const char* first) {
    if (sizeof(T) == 4) return *reinterpret_cast<const unsigned*>(first);
    const unsigned char* bytes = reinterpret_cast<const unsigned char*>(first);
    return bytes[0] | bytes[OUTER] << 8 | bytes[2 * OUTER] << 16 | bytes[3 * OUTER] << 24;
  }

 public:
  __device__ FragmentReader(bool kContiguous, unsigned firstOuter) : kContiguous(kContiguous) {
    unsigned lane = threadIdx.x % 32, outer = firstOuter + outerOf(lane / 8), k = kOf(lane / 8);
    start = kContiguous      ? Shape::offset(true, outer + lane % 8, k)
            : sizeof(T) == 2 ? Shape::offset(false, outer, k + lane % 8)
                             : Shape::offset(false, firstOuter + lane / 4, lane % 4 * 4 / sizeof(T));
  }

  template <int COUNT>
  __device__ void read(unsigned (&fragments)[COUNT][4], const char* panel, int half) const {
    unsigned base = __cvta_generic_to_shared(panel);
    int k = half * Shape::DEPTH / 2;
    if (kContiguous) {
#pragma unroll
      for (int i = 0; i < COUNT; i++) {
        unsigned(&r)[4] = fragments[i];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(base + (start ^ Shape::offset(true, 0, k)) + 16 * i * DEPTH_BYTES));
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
      unsigned(&r)[4] = fragments[i];
      if constexpr (sizeof(T) == 2) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(base + (start ^ Shape::offset(false, 16 * i, 0)) + Shape::offset(false, 0, k)));
      } else {
        // ldmatrix transposes only 16-bit elements.
#pragma unroll
        for (int part = 0; part < 4; part++) {
          unsigned line = start ^ Shape::offset(false, 16 * i + outerOf(part), 0);
          r[part] = gather(panel + line + Shape::offset(false, 0, k + kOf(part)));
        }
      }
    }
  }
};

}  // namespace tensor
