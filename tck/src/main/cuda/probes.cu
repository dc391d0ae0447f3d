// The kernels that the rules launch. Each does the least that shows one behaviour.

// Order

// Holds its stream until another one sets the flag, or for at least ten seconds.
extern "C" __global__ void gate(unsigned long long flagAddress) {
  const volatile int* flag = reinterpret_cast<const volatile int*>(flagAddress);
#pragma unroll 1
  for (int round = 0; round < 10000000 && *flag == 0; round++) __nanosleep(2000);
}

// Appends a decimal digit to each value, so that a result spells out the order of its launches.
extern "C" __global__ void append(int n, int* values, int digit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = values[i] * 10 + digit;
}

// A copy, so that a launch can take the place of any other way of moving eight bytes.
extern "C" __global__ void relay(const long long* from, long long* to) { *to = *from; }

// Arguments

extern "C" __global__ void integers(signed char a, long long b, short c, signed char d, int e,
                                    bool f, long long* out) {
  out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f;
}

extern "C" __global__ void reals(float a, double b, long long* out) {
  out[0] = __float_as_int(a);
  out[1] = __double_as_longlong(b);
}

struct Padded { signed char a; long long b; short c; int d; signed char e; };

extern "C" __global__ void padded(signed char before, Padded p, signed char after, long long* out) {
  out[0] = before; out[1] = p.a; out[2] = p.b; out[3] = p.c; out[4] = p.d; out[5] = p.e;
  out[6] = after;
}

struct alignas(64) Aligned { long long words[8]; };

extern "C" __global__ void aligned(signed char before, Aligned a, signed char after, long long* out) {
  out[0] = before; out[1] = a.words[0]; out[2] = a.words[7]; out[3] = after;
}

struct Large { int words[8189]; };

extern "C" __global__ void large(int* out, Large l) {
  out[0] = l.words[0]; out[1] = l.words[1024]; out[2] = l.words[8188];
}

extern "C" __global__ void addressOf(const int* pointer, long long* out) {
  *out = reinterpret_cast<long long>(pointer);
}

// Variables

__device__ int total = 7;
__constant__ int steps[4] = {1, 2, 3, 4};

extern "C" __global__ void step() { atomicAdd(&total, steps[threadIdx.x & 3]); }

// Shapes

// Each thread adds its coordinates, a decimal digit each after a leading 1, to its own element.
extern "C" __global__ void coordinates(int* out) {
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * blockDim.x * blockDim.y * blockDim.z + thread] +=
      1000000 + blockIdx.z * 100000 + blockIdx.y * 10000 + blockIdx.x * 1000 +
      threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x;
}

// The last thread of the last block reports how many threads there are, and the size of a warp.
extern "C" __global__ void census(int* out) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) {
    out[0] = gridDim.x * blockDim.x;
    out[1] = warpSize;
  }
}

// Two threads pass the size of dynamic shared memory through its last word.
extern "C" __global__ void dynamicShared(int* out) {
  extern __shared__ int words[];
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  if (bytes == 0) return;
  if (threadIdx.x == 0) words[bytes / 4 - 1] = bytes;
  __syncthreads();
  if (threadIdx.x == 1) *out = words[bytes / 4 - 1];
}

// Attributes

extern "C" __global__ void __launch_bounds__(128) bounded(int* out) {
  __shared__ int tile[256];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

// An array that is indexed at run time cannot live in registers.
extern "C" __global__ void localArray(int n, int* out) {
  int scratch[64];
#pragma unroll 1
  for (int i = 0; i < n; i++) scratch[i] = out[i];
  *out = scratch[*out];
}
