package dev.warpjar.examples.saxpy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.examples.ExampleRun;
import org.junit.jupiter.api.Test;

class SaxpyTest {
  @Test
  void printsTheResult() {
    assertThat(ExampleRun.of("saxpy").out()).isEqualToIgnoringNewLines("[12.0, 24.0, 36.0]");
  }
}
