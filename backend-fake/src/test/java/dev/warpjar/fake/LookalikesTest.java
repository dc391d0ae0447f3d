package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Troubles;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks tell harmless code from the bugs that look like it. */
class LookalikesTest {
  private static List<Finding> findingsOf(String kernel) {
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake)) {
      device.load(Troubles.AREA).kernel(kernel).launch(Launch.of(1, 64), device.allocateInts(1024));
      device.synchronize();
    }
    return fake.findings();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "copy_padded_result",
        "copy_padded_pairs",
        "copy_padded_points",
        "guess_then_count"
      })
  void harmless(String kernel) {
    assertThat(findingsOf(kernel)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "compute_with_padding, UNINITIALIZED_READ",
    "copy_one_unwritten, UNINITIALIZED_READ",
    "reduce_unwritten, UNINITIALIZED_READ",
    "read_then_count, DATA_RACE"
  })
  void bugs(String kernel, Kind kind) {
    assertThat(findingsOf(kernel)).extracting(Finding::kind).containsOnly(kind);
  }
}
