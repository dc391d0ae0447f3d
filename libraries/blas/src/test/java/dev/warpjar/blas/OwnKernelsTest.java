package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.DeviceAttribute;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both tiers of products.cu on the fake, which also looks for races and stray accesses. */
class OwnKernelsTest {
  @ParameterizedTest
  @CsvSource({
    "F32, sm_80, 1, 8, without",
    "F64, sm_80, 1, 2, without",
    "TF32, sm_80, 1, 8, on",
    "F16, sm_80, 1, 8, on",
    "BF16, sm_80, 1, 2, on",
    "F16, sm_80, 132, 8, on",
    "BF16, sm_80, 132, 2, on",
    "E4M3, sm_80, 1, 8, on",
    "E5M2, sm_80, 1, 4, on",
    "I8, sm_80, 1, 8, on",
    "E4M3, sm_75, 1, 4, without",
    "I8, sm_75, 1, 4, without",
    "TF32, sm_75, 1, 1, without",
    "F16, sm_75, 1, 2, without",
    "BF16, sm_75, 1, 2, without"
  })
  void matchTheReference(
      Precision type, String tier, int multiprocessors, int variations, String tensorCores) {
    // A 16-bit product takes small tiles if large ones would leave multiprocessors idle.
    DeviceProfile profile =
        DeviceProfile.H100.with(DeviceAttribute.MULTIPROCESSOR_COUNT, multiprocessors);
    FakeBackend fake = FakeBackend.builder().profile(profile).build();
    DeviceOptions options = DeviceOptions.DEFAULT.withTierLimit(PtxTier.parse(tier));
    try (Device device = Device.open(fake, options)) {
      try (Blas blas = Blas.open(device)) {
        for (int i = 0; i < variations; i++) {
          Case.varied(i * 5 % 8 + 8 * type.bytes, 40).check(device, blas, type, it -> it);
        }
        // Whole tiles and whole panels take a path of their own.
        Case large =
            multiprocessors > 1
                ? new Case(72, 72, 232)
                : new Case(128, 136, variations < 8 ? 8 : 104);
        large.transposeB = type == Precision.TF32;
        MatmulRoute route = large.check(device, blas, type, it -> it);

        assertThat(route.path()).isEqualTo(MatmulPath.WARPJAR);
        assertThat(route.reason()).contains(tier, tensorCores + " tensor cores", "backend fake");
      }
      assertThat(device.openResources()).isEmpty();
    }
    assertThat(fake.findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"F32", "BF16", "E4M3", "I8"})
  void emptyProductsStillApplyTheEpilogue(Precision type) {
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake);
        Blas blas = Blas.open(device)) {
      Case withoutAlpha = new Case(3, 5, 4);
      withoutAlpha.alpha = 0;
      for (Case it :
          List.of(new Case(3, 5, 0), new Case(0, 5, 4), new Case(3, 0, 4), withoutAlpha)) {
        it.beta = 2;
        it.bias = true;
        assertThat(it.check(device, blas, type, m -> m).reason()).contains("nothing to multiply");
      }
    }
    assertThat(fake.findings()).isEmpty();
  }
}
