package dev.warpjar.junit;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The backends that a test can run on, and why it cannot run on the others. */
record Candidates(List<Backend> usable, List<String> reasons) {
  /** Probes the backends that are wanted, among those that the user's setting allows. */
  static Candidates find(Predicate<Backend> wanted) {
    Optional<String> setting =
        Stream.of(System.getProperty("warpjar.backend"), System.getenv("WARPJAR_BACKEND"))
            .filter(value -> value != null && !value.isBlank())
            .findFirst();
    // A backend that was asked for by name must work, or a broken GPU host would pass by skipping.
    List<Backend> found = setting.isPresent() ? List.of(Backends.preferred()) : Backends.all();
    List<Backend> usable = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Backend backend : found.stream().filter(wanted).toList()) {
      switch (backend.probe()) {
        case Probe.Ready _ -> usable.add(backend);
        case Probe.Missing(String reason, String remedy) ->
            reasons.add(backend.name() + ": " + reason + "; " + remedy);
      }
    }
    if (usable.isEmpty() && reasons.isEmpty()) {
      reasons.add(
          setting.isPresent()
              ? "the backend is set to " + setting.get()
              : "the path has only " + found.stream().map(Backend::name).toList());
    }
    return new Candidates(usable, reasons);
  }

  static boolean isGpu(Backend backend) {
    return backend.priority() >= 0;
  }

  String explanation() {
    return String.join("\n", reasons);
  }
}
