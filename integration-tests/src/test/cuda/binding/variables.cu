struct Filter {
  char taps;
  float weights[3];
};

struct Source {
  const int* data;
};

/// How often apply has run.
__device__ unsigned runs;
__constant__ Filter filter;
__constant__ float offsets[2] = {10, 20};
__constant__ Source source;
extern __device__ const int version = 7;

namespace tuning {
enum Level { LOW, HIGH };
__device__ Level level = HIGH;
}  // namespace tuning

extern "C" __global__ void apply(float* out) {
  *out = filter.taps * filter.weights[2] + offsets[1] + *source.data;
  runs++;
}
