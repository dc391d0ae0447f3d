package dev.warpjar.tck;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import org.junit.jupiter.api.Test;

class BackendTckTest {
  @Test
  void aRunOnAnotherBackendThanItNamesFails() {
    BackendTck mistaken =
        new BackendTck() {
          @Override
          protected String backendName() {
            return "ffm";
          }

          @Override
          protected Backend backend() {
            return new FakeBackend();
          }
        };
    assertThatThrownBy(mistaken::specification).hasMessageContaining("<ffm> but was: <fake>");
  }
}
