// Selections and gathers of any type, and the bits that mark where segments start.
#include <warpjar/algorithms/scan.cuh>
#include <warpjar/algorithms/select.cuh>
#include <warpjar/grid.cuh>

using namespace warpjar::detail;

/** Calls an action with the widest word that divides all of some addresses and sizes. */
template <class Action>
__device__ void withWidestWord(size_t all, Action action) {
  all % 8 == 0 ? action(Word()) : all % 4 == 0 ? action(0u) : all % 2 == 0 ? action(short()) : action(char());
}

/** Writes zeros if there is no source. */
__device__ __noinline__ void copyElement(char* to, const char* from, int bytes) {
  withWidestWord(size_t(to) | size_t(from) | bytes, [&](auto zero) {
    using Unit = decltype(zero);
#pragma unroll 1
    for (int at = 0; at < bytes; at += sizeof zero) {
      *reinterpret_cast<Unit*>(to + at) = from ? *reinterpret_cast<const Unit*>(from + at) : zero;
    }
  });
}

/** A byte for each element, or a bit. */
struct Flags {
  const unsigned char* bytes;
  bool areBits;

  template <class T>
  __device__ bool operator()(const T&, long long at) const {
    return bytes[areBits ? at >> 3 : at] & (areBits ? 1 << (at & 7) : 255);
  }
};

#define FLAGS const unsigned char *flags, bool areBits

extern "C" __global__ void WARPJAR_SELECT_BOUNDS(unsigned) selectInts(WARPJAR_SELECT_PARAMETERS(unsigned), FLAGS) {
  warpjar::detail::select(WARPJAR_SELECT_ARGUMENTS, Flags{flags, areBits});
}

extern "C" __global__ void __launch_bounds__(THREADS) selectLongs(WARPJAR_SELECT_PARAMETERS(Word), FLAGS) {
  warpjar::detail::select(WARPJAR_SELECT_ARGUMENTS, Flags{flags, areBits});
}

/** Moves elements of so many bytes. Without an input it writes their positions, and without an output it only counts. */
extern "C" __global__ void __launch_bounds__(THREADS) selectAny(WARPJAR_SELECT_PARAMETERS(char), FLAGS, int bytes) {
  compact<SELECT_BYTES / 4>({n, states, count, partitions}, out, [](long long) { return 0; }, Flags{flags, areBits},
                            [=](int, long long at, long long base, int offset) {
                              if (in) {
                                copyElement(out + (base + offset) * bytes, in + at * bytes, bytes);
                              } else {
                                writeIndex(out, bytes == 8, base + offset, at);
                              }
                            });
}

/** A thread for each element of the output. */
extern "C" __global__ void gather(const char* in, long long length, const void* positions, bool areLong, char* out,
                                  long long n, int bytes) {
  long long at = warpjar::thread_index();
  if (at >= n) return;
  Word from = readIndex(positions, areLong, at);
  copyElement(out + at * bytes, from < length ? in + from * bytes : nullptr, bytes);
}

/** Marks each key whose bits differ from those before. There is a thread for each bit of `heads`. */
extern "C" __global__ void markRuns(const char* keys, long long n, int bytes, unsigned* heads) {
  long long at = warpjar::thread_index();
  bool differs = at == 0;
  if (at > 0 && at < n) {
    withWidestWord(size_t(keys) | bytes, [&](auto unit) {
      auto* own = reinterpret_cast<const decltype(unit)*>(keys + at * bytes);
      differs = own[0] != own[-1];
    });
  }
  unsigned bits = __ballot_sync(WHOLE_WARP, differs);
  if (at % 32 == 0) heads[at / 32] = bits;
}

/** Marks each offset in `heads`, which start as zeros. */
extern "C" __global__ void markOffsets(const void* offsets, bool areLong, long long count, long long n, unsigned* heads) {
  long long at = warpjar::thread_index();
  if (at >= count) return;
  Word offset = readIndex(offsets, areLong, at);
  if (offset < n) atomicOr(heads + offset / 32, 1u << offset % 32);
}
