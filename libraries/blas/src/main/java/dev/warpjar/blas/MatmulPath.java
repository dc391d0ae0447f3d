package dev.warpjar.blas;

/**
 * The code that computes a product, in order of preference, except that small 16-bit products go to
 * {@link #WARPJAR} first. Later releases may add constants.
 */
public enum MatmulPath {
  /** {@code cublasLtMatmul}, with the bias and the activation fused where it can. */
  CUBLAS_LT,
  /** {@code cublasGemmEx}, with the bias and the activation in a second kernel. */
  CUBLAS,
  /** Warpjar's own kernels, which need only the driver and also run on the fake. */
  WARPJAR
}
