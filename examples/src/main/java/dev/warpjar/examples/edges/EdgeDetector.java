package dev.warpjar.examples.edges;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.examples.kernels.Filters;
import dev.warpjar.model.Dim3;

/** The part of the example that runs on a GPU. */
final class EdgeDetector {
  // As in filters.cu.
  private static final int TILE = 32;
  private static final int ROWS = 8;

  private final Device gpu;
  private final Filters filters;

  EdgeDetector(Device gpu) {
    this.gpu = gpu;
    this.filters = Filters.load(gpu);
  }

  /** Says which of the area's variants the device chose. */
  ModuleRequest<?> variant() {
    return filters.module().request();
  }

  /** Returns a grey level for each pixel: bright on an edge, and black elsewhere. */
  byte[] detect(Picture picture) {
    int width = picture.width();
    int height = picture.height();
    int tiles = Math.ceilDiv(width, TILE) * Math.ceilDiv(height, TILE);
    Launch launch = Launch.of(Dim3.of(tiles), Dim3.of(TILE, ROWS));
    try (var argb = gpu.upload(picture.argb());
        var blurred = gpu.allocateShorts(argb.length());
        var edges = gpu.allocateBytes(argb.length())) {
      filters.blur(launch, width, height, argb, blurred);
      filters.sobel(launch, width, height, blurred, edges);
      return edges.toArray();
    }
  }
}
