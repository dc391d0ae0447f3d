package dev.warpjar.tck.bench;

import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.util.function.Supplier;

/** A backend whose probe a rule decides. */
public record StubBackend(String name, int priority, Supplier<Probe> prober) implements Backend {
  @Override
  public Probe probe() {
    return prober.get();
  }
}
