package dev.warpjar.examples.edges;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.fake.FakeBackend;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgeDetectorTest {
  @ParameterizedTest
  @CsvSource({"1,1", "1,70", "70,1", "2,3", "31,33", "32,32", "33,31", "100,67"})
  void equalsTheReferenceOnNoise(int width, int height) {
    var picture =
        new Picture(width, height, new Random(width).ints((long) width * height).toArray());
    assertThat(detect(picture)).isEqualTo(ReferenceEdges.of(picture));
  }

  @Test
  void aStepIsABrightLineOnBlack() {
    // A step of 64 blurs to 0, 4, 20, 44, 60, 64, and Sobel gives 4 times each central difference.
    int[] row = IntStream.range(0, 10).map(x -> x < 5 ? 0xff000000 : 0xff404040).toArray();
    assertThat(detect(new Picture(10, 1, row)))
        .containsExactly(0, 0, 16, 80, 160, 160, 80, 16, 0, 0);
  }

  @Test
  void transparentPixelsHideTheirColour() {
    int[] hidden = new Random(1).ints(64).map(argb -> argb & 0xffffff).toArray();
    assertThat(detect(new Picture(8, 8, hidden))).containsOnly(0);
  }

  private static byte[] detect(Picture picture) {
    FakeBackend fake = FakeBackend.builder().checks(true).build();
    try (Device gpu = Device.open(fake)) {
      byte[] edges = new EdgeDetector(gpu).detect(picture);
      assertThat(fake.findings()).isEmpty();
      return edges;
    }
  }
}
