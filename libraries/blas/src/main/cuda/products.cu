// Matrix products for a machine without cuBLAS. Each block computes a square tile of one C, and has
// as many threads as its kernel allows.
#include "scalar_product.cuh"

#define SCALAR_F32 __launch_bounds__(scalar::THREADS, 2)

#if __CUDA_ARCH__ >= 800
#include "tensor_product.cuh"
#define NARROW __launch_bounds__(tensor::THREADS, 2)
template <class T, class Sum = float>
__device__ void multiplyNarrow(const Arguments& x) {
  if constexpr (sizeof(T) == 2) {
    if (x.layout.smallTiles) return tensor::multiply<T, Sum, 64>(x);
  }
  tensor::multiply<T, Sum, 128>(x);
}
#else
#define NARROW SCALAR_F32
template <class T, class Sum = float>
__device__ void multiplyNarrow(const Arguments& x) {
  scalar::multiply<T, Sum, 1>(x);
}
#endif

#define PARAMETERS \
  MatmulLayout layout, double alpha, const void *a, const void *b, double beta, void *c, const void *bias
#define ARGUMENTS {layout, alpha, a, b, beta, c, bias}

extern "C" __global__ void SCALAR_F32 multiplyF32(PARAMETERS) {
  scalar::multiply<float, float, scalar::DEPTH>(ARGUMENTS);
}

extern "C" __global__ void __launch_bounds__(scalar::THREADS) multiplyF64(PARAMETERS) {
  scalar::multiply<double, double, 1>(ARGUMENTS);
}

extern "C" __global__ void NARROW multiplyTf32(PARAMETERS) { multiplyNarrow<float>(ARGUMENTS); }

extern "C" __global__ void NARROW multiplyF16(PARAMETERS) { multiplyNarrow<__half>(ARGUMENTS); }

extern "C" __global__ void NARROW multiplyBf16(PARAMETERS) {
  multiplyNarrow<__nv_bfloat16>(ARGUMENTS);
}

/// @nullable scaleA scaleB
extern "C" __global__ void NARROW multiplyFp8(PARAMETERS, const float* scaleA, const float* scaleB) {
  multiplyNarrow<Float8>({layout, alpha, a, b, beta, c, bias, scaleA, scaleB});
}

/// @nullable scaleA scaleB
extern "C" __global__ void NARROW multiplyI8(PARAMETERS, const float* scaleA, const float* scaleB) {
  multiplyNarrow<signed char, int>({layout, alpha, a, b, beta, c, bias, scaleA, scaleB});
}
