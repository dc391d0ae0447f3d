package dev.warpjar.backend.fake.compute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Value instructions of sm_100. The answers are worked out from the ISA, and not recorded. */
class BlackwellInstructionsTest {
  /**
   * Lane n starts with a = n - 2, b = -8 and c = 0.5, with ab and bc as pairs, and with a NaN in
   * lane 1 of odd.
   */
  private static float[] resultsOfLaneZero(String instruction) {
    String ptx =
        """
        .version 8.8
        .target sm_100a
        .address_size 64
        .visible .entry compute(.param .u64 out) {
          .reg .f32 a, b, c, odd, x, y;
          .reg .b64 ab, bc, xy, at;
          .reg .u32 lane;
          .reg .pred p;
          mov.u32 lane, %%tid.x;
          cvt.rn.f32.u32 a, lane;
          sub.f32 a, a, 2.0;
          mov.f32 b, -8.0;
          mov.f32 c, 0.5;
          setp.eq.u32 p, lane, 1;
          selp.f32 odd, 0f7FC00000, a, p;
          mov.b64 ab, {a, b};
          mov.b64 bc, {b, c};
          mov.f32 y, 0.0;
          %s;
          %s
          ld.param.u64 at, [out];
          setp.eq.u32 p, lane, 0;
          @p st.global.v2.f32 [at], {x, y};
        }
        """
            .formatted(instruction, instruction.contains("xy") ? "mov.b64 {x, y}, xy;" : "");
    FakeBackend fake =
        FakeBackend.builder().profile(DeviceProfile.of(PtxTier.parse("sm_100"))).build();
    try (Device device = Device.open(fake)) {
      var out = device.allocateFloats(2);
      device.loadPtx(ptx).kernel("compute").launch(Launch.of(1, 32), out);
      return out.toArray();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      add.f32x2 xy, ab, bc                    | -10 | -7.5
      sub.rn.f32x2 xy, ab, bc                 | 6   | -8.5
      mul.ftz.f32x2 xy, ab, bc                | 16  | -4
      fma.rn.f32x2 xy, ab, bc, ab             | 14  | -12
      max.f32 x, a, b, c                      | 0.5 | 0
      min.f32 x, a, c, b                      | -8  | 0
      max.abs.f32 x, a, c, b                  | 8   | 0
      max.f32 x, a, b, 0f7FC00000             | -2  | 0
      max.NaN.f32 x, a, b, 0f7FC00000         | NaN | 0
      redux.sync.max.f32 x, odd, -1           | 29  | 0
      redux.sync.min.f32 x, odd, -1           | -2  | 0
      redux.sync.min.abs.f32 x, odd, -1       | 0   | 0
      redux.sync.max.NaN.f32 x, odd, -1       | NaN | 0
      """)
  void computes(String instruction, float first, float second) {
    assertThat(resultsOfLaneZero(instruction)).containsExactly(first, second);
  }
}
