package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import java.util.List;
import java.util.Optional;

/** Products that reach every branch of one of hopper.cu's kernels. */
final class HopperCases {
  static final List<Precision> TYPES =
      List.of(
          Precision.F16,
          Precision.BF16,
          Precision.TF32,
          Precision.E4M3,
          Precision.E5M2,
          Precision.I8);

  private HopperCases() {}

  /** Checks a product on one kernel, in clusters of one size. */
  static void check(Device device, HopperTile tile, int cluster, Precision type, Case it) {
    var kernels = new OwnKernels(device, way -> way.tile() == tile && way.cluster() == cluster);
    try (Blas blas = new Blas(device, Optional::empty, kernels)) {
      assertThat(it.check(device, blas, type, m -> m).reason())
          .contains(
              "multiply%dx%d of tier sm_90a in clusters of %d"
                  .formatted(tile.rows, tile.columns, cluster));
    }
  }

  /**
   * Returns one of these sizes. Every other seed has no epilogue, and the first four differ in
   * their transposes.
   */
  static Case of(HopperTile tile, Precision type, int seed, int m, int n, int steps) {
    Case varied = Case.varied(seed * 9 + type.code(), 1);
    boolean isPlain = seed % 2 == 0;
    Case it =
        new Case(m, isPlain ? n / 8 * 8 : n, steps * HopperTile.STEP_BYTES / type.bytes - seed % 7);
    int transposes = type.isHalf() ? seed + type.code() : 2;
    it.transposeA = (transposes & 1) != 0 && tile != HopperTile.FLAT;
    it.transposeB = (transposes & 2) != 0;
    it.padding = -1;
    it.offset = 16 * (seed % 2);
    it.batch = seed % 3 == 2 ? 2 : 1;
    it.sharedB = varied.sharedB;
    it.alpha = varied.alpha;
    it.mixesFormats = (seed & 2) != 0;
    it.scales = isPlain ? Scales.Kind.WHOLE : varied.scales;
    it.outputChoice = isPlain ? seed % 4 : seed;
    if (!isPlain) {
      it.beta = varied.beta;
      it.bias = varied.bias;
      it.activation = varied.activation;
      it.floatOutput = varied.floatOutput;
    }
    return it;
  }
}
