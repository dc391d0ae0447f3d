// Each kernel copies what it was given into an array, so that a test sees what the device saw.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstddef>
#include <cstdint>

typedef unsigned short Count;
using Weight = double;

enum Mode { FAST, EXACT = 5, BROKEN = -1 };
enum class Channel : uint8_t { red, green, alpha = 200 };

extern "C" __global__ void integers(long long* out, bool flag, int8_t i8, uint8_t u8, int16_t i16,
                                    Count u16, int i32, unsigned u32, int64_t i64, size_t size,
                                    Mode mode, Channel channel) {
  long long seen[] = {flag, i8, u8, i16, u16, i32, u32, i64, (long long)size, mode, (int)channel};
  for (long long value : seen) *out++ = value;
}

/// Gives the bits of each narrow float.
extern "C" __global__ void narrow(int* out, __half h, __nv_bfloat16 b, __nv_fp8_e4m3 e4m3,
                                  __nv_fp8_e5m2 e5m2, __half2 pair) {
  int seen[] = {__half_as_ushort(h), __bfloat16_as_ushort(b), e4m3.__x, e5m2.__x,
                __half_as_ushort(pair.y)};
  for (int value : seen) *out++ = value;
}

extern "C" __global__ void vectors(double* out, char c, float3 f3, float4 f4, uchar2 u2,
                                   double2 d2) {
  double seen[] = {(double)c, f3.x, f3.z, f4.x, f4.w, (double)u2.y, d2.y};
  for (double value : seen) *out++ = value;
}

struct Point {
  char tag;
  Weight weight;
  short depth;
};

/// Has holes, arrays and pointers.
/// @nullable bias
struct Scene {
  bool lit;
  Point corners[2];
  float matrix[2][3];
  Channel channel;
  const float* samples;
  const int* bias;
};

extern "C" __global__ void scene(double* out, char before, const __grid_constant__ Scene s,
                                 char after) {
  double seen[] = {(double)before,     (double)s.lit,       (double)s.corners[0].tag,
                   s.corners[1].weight, (double)s.corners[1].depth, s.matrix[0][1],
                   s.matrix[1][2],     (double)s.channel,   s.samples[1],
                   s.bias ? *s.bias : -1.0, (double)after,  sizeof(Scene)};
  for (double value : seen) *out++ = value;
}

#pragma pack(push, 1)
struct Packed {
  char a;
  int b;
  short c;
};
#pragma pack(pop)

struct alignas(64) Wide {
  char a;
  alignas(32) int b;
};

struct Base {
  short inherited;
};

struct Derived : Base {
  long long own;
};

union Bits {
  float real;
  unsigned whole;
};

struct Empty {};

extern "C" __global__ void unusual(long long* out, Packed p, Empty, Wide w, Derived d, Bits bits,
                                   __int128 big) {
  long long seen[] = {p.a,   p.b,        p.c, w.a, w.b, d.inherited, d.own, bits.whole,
                      (long long)(big >> 64)};
  for (long long value : seen) *out++ = value;
}

/// @nullable maybe
extern "C" __global__ void pointers(float* out, const float4* quads, const void* raw,
                                    const float* maybe) {
  out[0] = quads[0].w + static_cast<const char*>(raw)[1] + (maybe ? *maybe : 0);
}
