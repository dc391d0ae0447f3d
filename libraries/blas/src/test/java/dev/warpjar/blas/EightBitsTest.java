package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceOptions;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EightBitsTest {
  @Test
  void aQuantisedLayer() {
    try (Device gpu = Device.open(new FakeBackend());
        Blas blas = Blas.open(gpu)) {
      var x = gpu.allocateE4m3s(3);
      x.copyFrom(new float[] {1, 2, 3});
      var weights = gpu.allocateE4m3s(6);
      weights.copyFrom(new float[] {1, 1, 1, -1, -1, -1});
      var y = gpu.allocateBFloat16s(2);

      var ofX = gpu.upload(new float[] {0.5f}); // one for all
      var ofWeights = gpu.upload(new float[] {10, 2}); // one for each output
      Matmul layer = Matmul.of(1, 2, 3).withTransposedB().withScales(ofX, ofWeights);
      blas.multiply(layer, x, weights, y); // 30, -6

      assertThat(y.toArray()).containsExactly(30, -6);
    }
  }

  /** Each value is a row of A, and B is the first column of the identity. */
  @ParameterizedTest
  @CsvSource({
    "E4M3, sm_75",
    "E5M2, sm_75",
    "E4M3, sm_80",
    "E5M2, sm_80",
    "E4M3, sm_90a",
    "E5M2, sm_90a"
  })
  void everyFloat8TimesOneIsItself(Precision type, String tier) {
    DeviceOptions options = DeviceOptions.DEFAULT.withTierLimit(PtxTier.parse(tier));
    try (Device gpu = Device.open(new FakeBackend(), options);
        Blas blas = Blas.open(gpu)) {
      byte[] bits = new byte[256 * 16];
      for (int i = 0; i < 256; i++) {
        bits[16 * i] = (byte) i;
      }
      DeviceArray a = type.allocate(gpu, bits.length);
      a.asBytes().copyFrom(bits);
      DeviceArray b = type.allocate(gpu, 16);
      Case.write(b, Arrays.copyOf(new double[] {1}, 16));
      DeviceArray c = gpu.allocateFloats(256);

      MatmulRoute route = blas.multiply(Matmul.of(256, 1, 16).withTransposedB(), a, b, c);

      double[] values = Case.read(a);
      assertThat(route.reason()).contains("of tier " + tier);
      assertThat(Case.read(c))
          .containsExactly(
              IntStream.range(0, 256).mapToDouble(i -> values[16 * i] + 0.0).toArray());
    }
  }
}
