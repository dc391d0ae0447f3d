/** The CUDA driver through JCuda. Both this module and {@code jcuda} need native access. */
@SuppressWarnings("requires-automatic")
module dev.warpjar.backend.jcuda {
  requires dev.warpjar;
  requires dev.warpjar.backend.common;
  requires jcuda;
  // JCuda logs, and an automatic module cannot say what it needs.
  requires java.logging;
  requires static org.jspecify;

  provides dev.warpjar.spi.Backend with
      dev.warpjar.backend.jcuda.JcudaBackend;
}
