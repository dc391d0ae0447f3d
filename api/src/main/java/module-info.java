/** CUDA kernels in a jar: devices, memory, launches, and the SPI that backends implement. */
@SuppressWarnings("module") // The qualified exports name modules that are built later.
module dev.warpjar {
  requires transitive dev.warpjar.ptx;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.warpjar;
  exports dev.warpjar.area;
  exports dev.warpjar.megakernel;
  exports dev.warpjar.model;
  exports dev.warpjar.spi;
  exports dev.warpjar.spi.simulation to
      dev.warpjar.backend.fake,
      dev.warpjar.cli;
  exports dev.warpjar.spi.toolkit to
      dev.warpjar.backend.ffm,
      dev.warpjar.blas,
      dev.warpjar.cli;

  uses dev.warpjar.spi.Backend;
  uses dev.warpjar.spi.toolkit.CudaLibraries;
  uses dev.warpjar.spi.toolkit.ProfilerMarks;
  uses dev.warpjar.spi.toolkit.SourceCompiler;
}
