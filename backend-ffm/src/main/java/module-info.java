/** The CUDA driver through {@code java.lang.foreign}. It needs libcuda and native access. */
module dev.warpjar.backend.ffm {
  requires dev.warpjar;
  requires dev.warpjar.backend.common;
  requires static org.jspecify;

  provides dev.warpjar.spi.Backend with
      dev.warpjar.backend.ffm.FfmBackend;
  provides dev.warpjar.spi.toolkit.CudaLibraries with
      dev.warpjar.backend.ffm.FfmCudaLibraries;
  provides dev.warpjar.spi.toolkit.ProfilerMarks with
      dev.warpjar.backend.ffm.Nvtx;
  provides dev.warpjar.spi.toolkit.SourceCompiler with
      dev.warpjar.backend.ffm.Nvrtc;
}
