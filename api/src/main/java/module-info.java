/** CUDA kernels in a jar: devices, memory, launches, and the SPI that backends implement. */
@SuppressWarnings("module") // The backends and blas are built after this module.
module dev.warpjar {
  requires transitive dev.warpjar.ptx;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.warpjar;
  exports dev.warpjar.area;
  exports dev.warpjar.megakernel;
  exports dev.warpjar.model;
  exports dev.warpjar.runtime to
      dev.warpjar.blas;
  exports dev.warpjar.spi;
  exports dev.warpjar.spi.libcuda to
      dev.warpjar.backend.ffm,
      dev.warpjar.backend.jcuda;

  uses dev.warpjar.spi.Backend;
  uses dev.warpjar.spi.CudaLibraries;
  uses dev.warpjar.spi.ProfilerMarks;
  uses dev.warpjar.spi.SourceCompiler;
}
