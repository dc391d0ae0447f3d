package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.area.KernelArea;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Returns;
import dev.warpjar.fake.kernels.ReturnsDebug;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A thread may end before a barrier, whatever nvcc makes of that, but may not go round one. */
class EarlyReturnsTest {
  private static List<Finding> findingsOf(KernelArea area, String kernel) {
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake)) {
      device.load(area).kernel(kernel).launch(Launch.of(1, 64), device.upload(new int[512]), 40);
      device.synchronize();
    }
    return fake.findings();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store_and_return",
        "return_from_loop",
        "lanes_end_a_round_sooner",
        "warps_end_a_round_sooner",
        "wait_and_return"
      })
  void harmless(String kernel) {
    assertThat(findingsOf(Returns.AREA, kernel)).isEmpty();
    assertThat(findingsOf(ReturnsDebug.AREA, kernel)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"barrier_in_a_reduction_step", "barrier_after_uneven_rounds"})
  void bugs(String kernel) {
    for (KernelArea area : List.of(Returns.AREA, ReturnsDebug.AREA)) {
      assertThat(findingsOf(area, kernel)).extracting(Finding::kind).contains(Kind.DIVERGENT_SYNC);
    }
  }

  @Test
  void aDebugBuildShowsWhatTheOptimizerMakesAnEarlyReturn() {
    assertThat(findingsOf(ReturnsDebug.AREA, "go_round_and_store"))
        .extracting(Finding::kind)
        .containsExactly(Kind.DIVERGENT_SYNC);
  }
}
