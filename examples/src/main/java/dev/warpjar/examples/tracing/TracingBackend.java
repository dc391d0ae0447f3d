package dev.warpjar.examples.tracing;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reports each call to the driver of the best other backend. */
public final class TracingBackend implements Backend {
  private final List<Backend> candidates = new ArrayList<>();
  private final Consumer<String> trace;

  /** Traces to standard error. ServiceLoader calls this, so it does no work and cannot fail. */
  public TracingBackend() {
    this.trace = System.err::println;
  }

  /** Traces one backend to any destination. */
  public TracingBackend(Backend traced, Consumer<String> trace) {
    this.candidates.add(traced);
    this.trace = trace;
  }

  @Override
  public String name() {
    return "tracing";
  }

  @Override
  public int priority() {
    return Integer.MIN_VALUE; // Below every other, so that it runs only when it is named.
  }

  @Override
  public synchronized Probe probe() {
    if (candidates.isEmpty()) {
      Backends.all().stream()
          .filter(other -> !other.name().equals(name()))
          .forEach(candidates::add);
    }
    for (Backend candidate : candidates) {
      if (candidate.probe() instanceof Probe.Ready(Driver driver)) {
        return new Probe.Ready(Tracer.wrap(Driver.class, driver, trace));
      }
    }
    return new Probe.Missing("no other backend is usable", "add warpjar-backend-fake to the path");
  }
}
