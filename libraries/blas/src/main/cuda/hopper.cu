// Matrix products on Hopper's tensor copies and warpgroup instructions. Each kernel is one shape of
// tile, for every type. HopperTile.java has the same sizes.
#include "hopper_split.cuh"
#include "hopper_wide.cuh"

#define PARAMETERS                                                                                  \
  const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, MatmulLayout layout, \
      double alpha, double beta, void *c, const void *bias, const float *scaleA, const float *scaleB
#define ARGUMENTS {layout, alpha, nullptr, nullptr, beta, c, bias, scaleA, scaleB}

using namespace hopper;

/// @nullable bias scaleA scaleB
extern "C" __global__ void __launch_bounds__(wide::THREADS, 1)
    multiply128x256(PARAMETERS, const __grid_constant__ CUtensorMap boxesOfC, bool storesBoxes, int tiles) {
  wide::multiply(ARGUMENTS, a, b, storesBoxes ? &boxesOfC : nullptr, tiles);
}

/// @nullable bias scaleA scaleB
extern "C" __global__ void __launch_bounds__(split::threads(128), 1) multiply128x128(PARAMETERS) {
  split::multiply<128, 128, 6>(ARGUMENTS, a, b);
}

/// @nullable bias scaleA scaleB
extern "C" __global__ void __launch_bounds__(split::threads(64), 2) multiply64x64(PARAMETERS) {
  split::multiply<64, 64, 6>(ARGUMENTS, a, b);
}

/// @nullable bias scaleA scaleB
extern "C" __global__ void __launch_bounds__(split::threads(128), 1) multiply64x128(PARAMETERS) {
  split::multiply<64, 128, 8>(ARGUMENTS, a, b);
}

// Its stages fill a multiprocessor. Where several blocks fit, overlapping launches place them unevenly.

/// @nullable bias scaleA scaleB
extern "C" __global__ void __launch_bounds__(split::threads(128), 1) multiply16x128(PARAMETERS) {
  split::multiply<16, 128, 11>(ARGUMENTS, a, b);
}
