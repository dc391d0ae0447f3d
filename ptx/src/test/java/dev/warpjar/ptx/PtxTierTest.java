package dev.warpjar.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PtxTierTest {
  @Test
  void ordersByCapabilityThenPlainFamilyArchitecture() {
    List<String> names =
        List.of("sm_75", "sm_90", "sm_90a", "sm_100", "sm_100f", "sm_100a", "sm_103", "sm_990");
    assertThat(names.reversed().stream().map(PtxTier::parse).sorted().map(PtxTier::toString))
        .containsExactlyElementsOf(names);
  }

  @ParameterizedTest
  @CsvSource({
    "sm_80, 7, 5, false",
    "sm_80, 8, 0, true",
    "sm_86, 12, 0, true",
    "sm_90a, 9, 0, true",
    "sm_90a, 10, 0, false",
    "sm_100a, 10, 3, false",
    "sm_100f, 10, 3, true",
    "sm_103f, 10, 0, false",
    "sm_100f, 10, 1, false",
    "sm_100f, 11, 0, false",
    "sm_101f, 10, 1, true",
    "sm_101f, 10, 3, false",
    "sm_101f, 11, 0, true",
    "sm_101a, 11, 0, true",
    "sm_100f, 12, 0, false"
  })
  void runsWhereItsSuffixAllows(String tier, int major, int minor, boolean runs) {
    assertThat(PtxTier.parse(tier).runsOn(new ComputeCapability(major, minor))).isEqualTo(runs);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "sm_9", "sm_90b", "compute_90", "sm_090", "sm_99999"})
  void refusesOtherNames(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PtxTier.parse(name))
        .withMessageContaining("like sm_75");
  }

  @ParameterizedTest
  @CsvSource({"6,3,10.0", "7,8,11.8", "8,0,12.0", "8,5,12.5", "8,7,12.8", "8,8,12.9", "9,0,13.0"})
  void knowsWhichReleaseIntroducedAnIsa(int major, int minor, String release) {
    assertThat(new PtxVersion(major, minor).introducedIn()).hasToString(release);
  }
}
