package dev.warpjar.examples.tracing;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import dev.warpjar.tck.BackendTck;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class TracingTckTest extends BackendTck {
  @Override
  protected String backendName() {
    return "tracing";
  }

  @Override
  protected Backend backend() {
    return new TracingBackend(FakeBackend.builder().devices(2).build(), _ -> {});
  }
}
