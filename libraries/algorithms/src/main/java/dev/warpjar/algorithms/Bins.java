package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.algorithms.kernels.Histogram;

/** Launches the kernel of histogram.cu. */
final class Bins {
  private static final int MOST_SHARED_BINS = 8192;
  private static final int ELEMENTS_PER_BLOCK = 4096;
  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;

  private Bins() {}

  static void count(
      Setting setting, DeviceArray in, double lower, double upper, DeviceArray.OfLong counts) {
    Checks checks = setting.checks("histogram").reads("in", in).writes("counts", counts);
    Scalar type = checks.number("in", in, 1);
    long bins = counts.length();
    if (bins == 0 || !(lower < upper) || Double.isInfinite((upper - lower) * bins)) {
      throw checks.refusal(
          "there are %d bins from %s to %s. Give at least one, over a finite range that is not empty."
              .formatted(bins, lower, upper));
    }
    Kernel kernel = setting.kernel(Histogram.AREA, "countInBins");
    long blocks =
        Math.clamp(
            Math.ceilDiv(in.length(), ELEMENTS_PER_BLOCK),
            1,
            BLOCKS_PER_MULTIPROCESSOR * setting.multiprocessors());
    boolean hasOwn = bins <= MOST_SHARED_BINS;
    counts.fill(0, setting.stream());
    kernel.launch(
        setting.blocks(blocks).withSharedBytes(hasOwn ? (int) bins * Integer.BYTES : 0),
        in,
        in.length(),
        type.bytes,
        setting.traitsOf(type),
        lower,
        upper,
        counts,
        bins,
        hasOwn);
  }
}
