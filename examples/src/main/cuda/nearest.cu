// Exact nearest neighbours. A matrix product gives |x|² - 2 q·x for every pair, which is quick but
// loses digits, so it only rules pairs out. Those that it cannot rule out are measured in doubles.

constexpr unsigned WHOLE_WARP = 0xffffffff;

// From sm_80 on, a warp combines integers in one instruction.
__device__ unsigned warpSum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(WHOLE_WARP, value);
#else
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, gap);
  return value;
#endif
}

__device__ unsigned warpOr(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(WHOLE_WARP, value);
#else
  for (int gap = 16; gap > 0; gap /= 2) value |= __shfl_xor_sync(WHOLE_WARP, value, gap);
  return value;
#endif
}

__device__ double warpSum(double value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, gap);
  return value;
}

__device__ int lane() { return threadIdx.x % 32; }
__device__ long long warpIndex() { return (1LL * blockIdx.x * blockDim.x + threadIdx.x) / 32; }

/**
 * Takes the vectors out of .fvecs records, with a warp for each.
 *
 * @param norms each squared length, less all that the product's rounding can add to a score. It is
 *     NaN, which rules nothing out, where the product might overflow.
 * @param firstFaulty lowered to the index of a vector of another dimension, or not all finite
 */
extern "C" __global__ void unpack(const int* records, int count, int dimension,
                                  long long firstIndex, float* vectors, float* norms,
                                  long long* firstFaulty) {
  long long vector = warpIndex();
  if (vector >= count) return;
  const int* record = records + vector * (dimension + 1);
  double sum = 0;
#pragma unroll 1
  for (int i = lane(); i < dimension; i += 32) {
    float value = __int_as_float(record[1 + i]);
    vectors[vector * dimension + i] = value;
    sum += double(value) * value;
  }
  sum = warpSum(sum);
  if (lane() > 0) return;
  if (record[0] != dimension || !isfinite(sum)) atomicMin(firstFaulty, firstIndex + vector);
  double lowered = sum - (dimension + 4) * (sum * 0x1p-22 + 0x1p-124);
  norms[vector] = sum < 1e37 ? __double2float_rd(lowered) : nanf("");
}

/** One query's k nearest so far, in order. A whole warp makes each call. */
struct Nearest {
  double* distances;
  long long* indices;
  int k;

  __device__ double farthest() const { return distances[k - 1]; }

  /** Drops the farthest. The newcomer goes behind its equals, which have lower indices. */
  __device__ void insert(double distance, long long index) {
    unsigned nearer = 0;
#pragma unroll 1
    for (int i = lane(); i < k; i += 32) nearer += distances[i] <= distance;
    int place = warpSum(nearer);
#pragma unroll 1
    for (int top = k - 1; top >= place; top -= 32) {
      int i = top - lane();
      double movedDistance = i > place ? distances[i - 1] : distance;
      long long movedIndex = i > place ? indices[i - 1] : index;
      __syncwarp();
      if (i >= place) distances[i] = movedDistance, indices[i] = movedIndex;
    }
    __syncwarp();
  }
};

__device__ double squaredDistance(const float* a, const float* b, int dimension) {
  double sum = 0;
#pragma unroll 4
  for (int i = lane(); i < dimension; i += 32) {
    double difference = double(a[i]) - b[i];
    sum += difference * difference;
  }
  return warpSum(sum);
}

/**
 * Merges a chunk of the base into each query's k nearest, with a warp for each query.
 *
 * @param scores a row of baseCount for each query: the base's norms, less twice the dot products
 * @param distances k squared distances for each query, which start as infinity
 */
extern "C" __global__ void keepNearest(const float* scores, const float* queries,
                                       const float* queryNorms, int queryCount, const float* base,
                                       int baseCount, long long firstIndex, int dimension, int k,
                                       double* distances, long long* indices) {
  constexpr int LOADS_IN_FLIGHT = 16;
  long long query = warpIndex();
  if (query >= queryCount) return;
  const float* row = scores + query * baseCount;
  Nearest nearest = {distances + query * k, indices + query * k, k};
  double farthest = nearest.farthest(), norm = queryNorms[query];
  float limit = __double2float_ru(farthest - norm);

  for (int start = 0; start < baseCount; start += 32 * LOADS_IN_FLIGHT) {
    float score[LOADS_IN_FLIGHT];
    unsigned hopeful = 0;
#pragma unroll
    for (int j = 0; j < LOADS_IN_FLIGHT; j++) {
      score[j] = row[min(start + 32 * j + lane(), baseCount - 1)];
    }
#pragma unroll
    for (int j = 0; j < LOADS_IN_FLIGHT; j++) hopeful |= unsigned(!(score[j] > limit)) << j;

    // Soon almost every score is ruled out, and this loop is skipped.
    for (unsigned loads = warpOr(hopeful); loads != 0; loads &= loads - 1) {
      int j = __ffs(loads) - 1;
      for (unsigned lanes = __ballot_sync(WHOLE_WARP, hopeful >> j & 1); lanes; lanes &= lanes - 1) {
        long long i = start + 32 * j + __ffs(lanes) - 1;
        if (i >= baseCount || row[i] > limit) continue;
        double distance = squaredDistance(queries + query * dimension, base + i * dimension, dimension);
        if (distance < farthest) {
          nearest.insert(distance, firstIndex + i);
          farthest = nearest.farthest();
          limit = __double2float_ru(farthest - norm);
        }
      }
    }
  }
}
