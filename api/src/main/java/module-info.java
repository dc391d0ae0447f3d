/** CUDA kernels in a jar: devices, memory, launches, and the SPI that backends implement. */
module dev.warpjar {
  requires transitive dev.warpjar.ptx;
  requires static org.jspecify;

  exports dev.warpjar.model;
  exports dev.warpjar.spi;

  uses dev.warpjar.spi.Backend;
}
