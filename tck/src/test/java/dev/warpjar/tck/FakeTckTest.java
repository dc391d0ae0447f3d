package dev.warpjar.tck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import org.junit.jupiter.api.AfterAll;

/** Certifies the fake, with its checks on: the rules themselves must be free of races. */
class FakeTckTest extends BackendTck {
  private static final FakeBackend FAKE = FakeBackend.builder().devices(2).checks(true).build();

  @Override
  protected String backendName() {
    return "fake";
  }

  @Override
  protected Backend backend() {
    return FAKE;
  }

  @AfterAll
  static void theRulesLeaveNoFindings() {
    assertThat(FAKE.findings()).isEmpty();
  }
}
