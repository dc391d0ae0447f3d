#include <cuda_fp16.h>

/// @javaConstant LANES, tuning::RATE, tuning::MODE, LARGEST, tuning::ON
constexpr int LANES = 3;
#define LARGEST 0xFFFFFFFFFFFFFFFFull

enum class Kind : short { call = -2, put = 7 };

namespace tuning {
constexpr float RATE = 0.1f;
constexpr Kind MODE = Kind::put;
constexpr bool ON = true;
}

struct Leg { signed char sign; double strike; };

/// Has holes, nested structs, arrays, a vector and an enum, and is only ever pointed to.
struct alignas(32) Trade {
  bool open;
  Leg legs[2];
  Kind kind;
  float4 greeks;
  __half weight;
  int grid[2][LANES];
  char last;
};

struct __attribute__((packed)) Tight { char tag; int value; };
struct Flags { unsigned low : 4, high : 4; };

/// Makes every field from the element's index, so that Java can tell where nvcc put each.
extern "C" __global__ void make(Trade* trades, Tight* tights, Flags* flags) {
  int i = threadIdx.x;
  trades[i] = {i % 2 == 1, {{1, i + 0.5}, {-1, i + 1.5}}, Kind::call, {1, 2, 3, float(i)},
               __float2half(0.25f), {{1, 2, 3}, {4, 5, i}}, 'z'};
  tights[i] = {'t', 1000 + i};
  flags[i].low = i;
  flags[i].high = 5;
}

extern "C" __global__ void total(const Trade* trades, double* out) {
  const Trade& t = trades[threadIdx.x];
  out[threadIdx.x] = t.open + t.legs[1].sign * t.legs[1].strike + short(t.kind) + t.greeks.w +
                     __half2float(t.weight) + t.grid[1][2] + t.last;
}

/// @nullable next
struct Node { int* values; Node* next; };

/// Adds one to the first value of each node of a list, or of a ring.
extern "C" __global__ void walk(Node* node, int most) {
  for (int i = 0; node && i < most; i++, node = node->next) ++*node->values;
}

extern "C" __global__ void advance(Node* node, unsigned long long address) {
  node[0].values += 2;
  node[1].values = reinterpret_cast<int*>(address);
}

extern "C" __global__ void bumpAll(int** table) { ++*table[threadIdx.x]; }

__device__ Node head;
extern "C" __global__ void bumpHead() { ++*head.values; }

struct Vendor { const float* bias; };
// @nullable Vendor::bias

extern "C" __global__ void biased(Vendor vendor, float* out) { *out = vendor.bias ? *vendor.bias : -1; }

template <class T, int N, Kind K> __global__ void scale(T* values, const T* extra) {
  *values = *values * N + short(K) + (extra ? *extra : 0);
}
template __global__ void scale<float, 16, Kind::put>(float*, const float*);
/// @nullable extra
template __global__ void scale<float, 2 * 2, Kind::put>(float*, const float*);
using Whole = int;
/// @javaName scaleWhole
template __global__ void scale<Whole, 4, Kind::call>(Whole*, const Whole*);
