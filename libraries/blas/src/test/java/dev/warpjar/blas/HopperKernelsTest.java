package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.DeviceAttribute;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The kernels of tier sm_90a on the fake, which also checks their pipelines. */
class HopperKernelsTest {
  private final FakeBackend fake =
      FakeBackend.builder()
          .profile(DeviceProfile.H100.with(DeviceAttribute.MULTIPROCESSOR_COUNT, 4))
          .build();
  private final Device device = Device.open(fake);

  @AfterEach
  void nothingWasFound() {
    device.close();
    assertThat(fake.findings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void everyTypeAndTransposeMatchesTheReference(HopperTile tile) {
    for (Precision type : HopperCases.TYPES) {
      for (int seed = 0; seed < (type.isHalf() || tile == HopperTile.FLAT ? 4 : 2); seed++) {
        int mixed = type.isHalf() ? seed : 3 * seed % 4;
        HopperCases.check(
            device,
            tile,
            1,
            type,
            HopperCases.of(
                tile, type, mixed, Math.min(70, tile.rows - 3), tile.columns / 2 + 11, 1));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "WIDE, 2, BF16, 0, 300, 264, 3",
    "WIDE, 2, E4M3, 1, 130, 520, 2",
    "LARGE, 2, F16, 1, 130, 70, 15",
    "MEDIUM, 3, TF32, 3, 70, 130, 4",
    "SMALL, 4, I8, 5, 70, 70, 5",
    "FLAT, 2, BF16, 0, 20, 72, 25",
    "FLAT, 4, E5M2, 3, 3, 70, 4"
  })
  void clustersShareTilesAndRingsWrapAround(
      HopperTile tile, int cluster, Precision type, int seed, int m, int n, int steps) {
    HopperCases.check(device, tile, cluster, type, HopperCases.of(tile, type, seed, m, n, steps));
  }

  @Test
  void aProductWithFewTilesSplitsK() {
    try (Blas blas = Blas.open(device)) {
      assertThat(new Case(8, 64, 2048).check(device, blas, Precision.BF16, m -> m).reason())
          .contains("multiply16x128", "that split k");
    }
  }

  @Test
  void whatTensorCopiesOrWgmmaCannotTakeGoesToTheOtherArea() {
    try (Blas blas = Blas.open(device)) {
      assertThat(new Case(8, 9, 16).check(device, blas, Precision.BF16, m -> m).reason())
          .contains("sm_80");
      assertThat(new Case(8, 16, 16).check(device, blas, Precision.E4M3, m -> m).reason())
          .contains("sm_80");
    }
  }

  @Test
  void aProductWaitsForTheOneWhoseResultItReads() {
    try (Blas blas = Blas.open(device)) {
      DeviceArray.OfHalf ones = device.allocateHalves(64);
      ones.fill(1);
      DeviceArray.OfHalf first = device.allocateHalves(64);
      DeviceArray.OfHalf second = device.allocateHalves(64);
      Matmul matmul = Matmul.of(8, 8, 8);

      blas.multiply(matmul, ones, ones, first);
      blas.multiply(matmul, first, ones, second);
      blas.multiply(matmul, second, second, first);

      assertThat(first.toArray()).containsOnly(8 * 64 * 64);
    }
  }
}
