package dev.warpjar.runtime;

import dev.warpjar.model.NoDeviceException;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The providers of {@link Backend} that were found, and the choice among them. */
public final class BackendDiscovery {
  // A service iterator need not get past an error, so there must be an end to trying.
  private static final int MAX_LOAD_FAILURES = 100;

  private static final Set<String> WARNINGS_LOGGED = ConcurrentHashMap.newKeySet();

  private final List<Found> found = new ArrayList<>();
  private final Set<String> loadFailures = new LinkedHashSet<>();

  private record Found(Backend backend, String name, int priority) implements Comparable<Found> {
    /** Written out, since Comparator's lambdas take ten milliseconds of start-up. */
    @Override
    public int compareTo(Found other) {
      return priority != other.priority
          ? Integer.compare(other.priority, priority)
          : name.compareTo(other.name);
    }
  }

  /** A backend whose probe succeeded. */
  public record Usable(Backend backend, Driver driver) {}

  /** Loads the providers of each source. The same class counts once. */
  BackendDiscovery(List<? extends Iterable<Backend>> sources) {
    Set<Class<?>> seen = new HashSet<>();
    for (Iterable<Backend> source : sources) {
      Iterator<Backend> providers = source.iterator();
      for (int failures = 0; failures < MAX_LOAD_FAILURES; ) {
        try {
          if (!providers.hasNext()) {
            break;
          }
          Backend backend = providers.next();
          if (seen.add(backend.getClass())) {
            found.add(
                new Found(backend, Objects.requireNonNull(backend.name()), backend.priority()));
          }
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
          failures++;
          loadFailures.add("a provider failed to load: " + withCause(e) + "; check its jars");
        }
      }
    }
    Collections.sort(found);
  }

  /** Looks where this thread does and beside Warpjar itself, which differ in a container. */
  public static BackendDiscovery search() {
    ClassLoader own = Backend.class.getClassLoader();
    ServiceLoader<Backend> threads = ServiceLoader.load(Backend.class);
    return new BackendDiscovery(
        Objects.equals(Thread.currentThread().getContextClassLoader(), own)
            ? List.of(threads)
            : List.of(threads, ServiceLoader.load(Backend.class, own)));
  }

  public List<Backend> backendsWithWarnings() {
    loadFailures.forEach(failure -> warnOnce("Warpjar skips a backend, since " + failure));
    return found.stream().map(Found::backend).toList();
  }

  public Backend named(String name) {
    for (Found each : found) {
      if (each.name().equals(name)) {
        return each.backend();
      }
    }
    throw new NoDeviceException(
        "There is no backend '%s'. Found: %s. Name one of those, or add its jar to the path.%s"
            .formatted(name, found.stream().map(Found::name).toList(), listed(loadFailures)));
  }

  public Usable preferred() {
    return preferred(
        setting(System.getProperty("warpjar.backend"))
            .or(() -> setting(System.getenv("WARPJAR_BACKEND"))));
  }

  Usable preferred(Optional<String> name) {
    if (name.isPresent()) {
      return require(named(name.get()));
    }
    List<String> reasons = new ArrayList<>(loadFailures);
    for (Found each : found) {
      Probe probe = probe(each.backend()); // A switch on it would take milliseconds to link.
      if (probe instanceof Probe.Ready ready) {
        if (each.priority() < 0) {
          warnOfStandIn(each.name(), reasons);
        }
        return new Usable(each.backend(), ready.driver());
      }
      reasons.add(each.name() + ": " + describe((Probe.Missing) probe));
    }
    throw new NoDeviceException(
        (found.isEmpty()
                ? "No backend was found. Add warpjar-backend-ffm to the path, or"
                : "No GPU is usable. Follow a remedy below, or add")
            + " warpjar-backend-fake to run kernels on the CPU."
            + listed(reasons));
  }

  /** Probes a backend that was asked for, which nothing may stand in for. */
  public static Usable require(Backend backend) {
    return switch (probe(backend)) {
      case Probe.Ready ready -> new Usable(backend, ready.driver());
      case Probe.Missing missing ->
          throw new NoDeviceException(
              "The backend " + backend.name() + " is not usable: " + describe(missing));
    };
  }

  private static Probe probe(Backend backend) {
    return LongCalls.get(
        () -> {
          try {
            return Objects.requireNonNull(backend.probe(), "the probe's result");
          } catch (RuntimeException | LinkageError e) {
            return new Probe.Missing("its probe threw " + withCause(e), "tell its author");
          }
        });
  }

  private static void warnOfStandIn(String name, List<String> reasons) {
    warnOnce(
        "No GPU is usable, so kernels run on the backend '%s'. Set WARPJAR_BACKEND=%s if you want that.%s"
            .formatted(
                name,
                name,
                listed(
                    reasons.isEmpty()
                        ? List.of("no real backend is on the path; add warpjar-backend-ffm")
                        : reasons)));
  }

  private static void warnOnce(String message) {
    if (WARNINGS_LOGGED.add(message)) {
      Log.warn(message);
    }
  }

  private static Optional<String> setting(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(name -> !name.isEmpty());
  }

  private static String describe(Probe.Missing missing) {
    return missing.reason() + "; " + missing.remedy();
  }

  private static String withCause(Throwable e) {
    return e.getCause() == null ? e.toString() : e + " (" + e.getCause() + ")";
  }

  private static String listed(Iterable<String> lines) {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append("\n  ").append(line));
    return text.toString();
  }
}
