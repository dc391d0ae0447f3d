// Kernels that need more of a GPU than it gives by default, or that are given only a part of it.
#include <alloca.h>
#include <cstdio>

extern "C" __global__ void many_registers(int rounds, double* data) {
  double held[48];
#pragma unroll
  for (int i = 0; i < 48; i++) held[i] = data[i];
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int i = 0; i < 48; i++) held[i] += held[(i + 5) % 48];
  }
  if (threadIdx.x != 0) return;
#pragma unroll
  for (int i = 0; i < 48; i++) data[48 + i] = held[i];
}

__device__ __noinline__ int count_down(int levels, volatile int* outer) {
  volatile int own[16];
  own[levels % 16] = outer[(levels + 1) % 16] + 1;
  return levels == 0 ? own[0] : count_down(levels - 1, own) + own[levels % 16] * 0;
}

extern "C" __global__ void recurse(int levels, int* out) {
  volatile int first[16];
  first[(levels + 1) % 16] = 0;
  *out = count_down(levels, first);
}

extern "C" __global__ void large_frame(int index, int* out) {
  volatile int frame[4096];
  frame[index] = 5;
  *out = frame[index];
}

extern "C" __global__ void grow_frame(int words, int* out) {
  volatile int* frame = static_cast<int*>(alloca(4 * words));
  frame[words - 1] = 5;
  *out = frame[words - 1];
}

extern "C" __global__ void try_malloc(int bytes, int* out) {
  volatile char* block = static_cast<char*>(malloc(bytes));
  *out = block != nullptr;
  if (block) block[0] = 1;
  free(const_cast<char*>(block));
}

extern "C" __global__ void print_lines(int lines) {
  for (int i = 0; i < lines; i++) printf("%999d\n", i);
}

struct Span {
  const int* first;
  int length;
};

extern "C" __global__ void read_at(const int* in, int index, int* out) { *out = in[index]; }

extern "C" __global__ void read_end(Span in, int* out) { *out = in.first[in.length]; }

namespace signal {
__device__ int gains[4];

template <typename Sample, int TAPS>
__global__ void filter(Sample* samples, int gain) {
  samples[TAPS] = gains[gain];
}

template __global__ void filter<float, 3>(float*, int);
}  // namespace signal
