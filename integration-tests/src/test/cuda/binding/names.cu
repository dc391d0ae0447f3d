// Kernels whose names Java cannot take as they are. Each stores a number of its own.
namespace left {
__global__ void mark(int* out) { *out = 1; }
__global__ void only(int* out) { *out = 2; }
}  // namespace left

namespace right::inner {
__global__ void mark(int* out) { *out = 3; }
}  // namespace right::inner

__global__ void put(int* out, int value) { *out = value; }
__global__ void put(float* out, float value) { *out = -value; }

// Java sees the same parameters in these two.
__global__ void halve(int* out, int value) { *out = value / 2; }
__global__ void halve(int* out, unsigned value) { *out = value / 2; }

template <typename T, int Factor>
__global__ void times(T* out, T value) {
  *out = value * Factor;
}
template __global__ void times<int, 4>(int*, int);
template __global__ void times<float, -2>(float*, float);

#define DEFINE_FILL(type) \
  extern "C" __global__ void fill_##type(type* out, type value) { *out = value; }
DEFINE_FILL(short)
DEFINE_FILL(double)

struct Launch {
  int java, hashCode, out;
};

/** Tries to end the Javadoc: \u002a\u002f, {@code, <b>, &, C:\users, @deprecated, café. */
extern "C" __global__ void synchronized(int* final, int launch, int call, Launch Launch) {
  *final = launch + call + Launch.java + Launch.hashCode + Launch.out;
}

/// Tries again: */ static { System.exit(1); } /*
extern "C" __global__ void module(int* out) { *out = 4; }
