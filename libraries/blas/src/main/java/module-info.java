/** Matrix multiplication on device arrays, through cuBLAS or Warpjar's own kernels. */
module dev.warpjar.blas {
  requires transitive dev.warpjar;
  requires static org.jspecify;

  exports dev.warpjar.blas;
}
