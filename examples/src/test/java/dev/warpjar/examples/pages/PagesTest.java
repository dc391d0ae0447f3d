package dev.warpjar.examples.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.examples.kernels.Paging;
import dev.warpjar.examples.kernels.Paging.Summary;
import org.junit.jupiter.api.Test;

class PagesTest {
  @Test
  void eachPageIsSummarisedAndNothingStaysOpen() {
    float[] series = new float[Paging.PAGE_SAMPLES + 2];
    series[3] = -32;
    series[Paging.PAGE_SAMPLES] = 1;
    series[Paging.PAGE_SAMPLES + 1] = 4;
    try (Device gpu = Device.open()) {
      assertThat(Pages.summarise(gpu, Paging.load(gpu), series))
          .containsExactly(new Summary(-32, 0, -0.5), new Summary(1, 4, 2.5));
      assertThat(gpu.openResources()).isEmpty();
    }
  }
}
