package dev.warpjar.tck.bench;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.warpjar.model.NoDeviceException;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What is being certified.
 *
 * @param patience how long a rule waits for something that must happen
 * @param witness NVIDIA's driver, if the backend is on it
 */
public record Subject(
    Backend backend, Driver driver, Duration patience, Supplier<Optional<Witness>> witness) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Returns the same, with all calls to the driver going through an interceptor. */
  public Subject through(Interceptor interceptor) {
    return new Subject(backend, interceptor.around(driver), patience, witness);
  }

  /** Returns NVIDIA's driver, or skips the rule. */
  public Witness requireWitness() {
    return witness.get().orElseGet(() -> abort("the backend is not on NVIDIA's driver"));
  }

  /**
   * Probes a backend.
   *
   * @throws NoDeviceException if it is not usable
   */
  public static Subject of(Backend backend) {
    return switch (backend.probe()) {
      case Probe.Ready(Driver driver) ->
          new Subject(
              backend,
              driver,
              PATIENCE,
              () -> driver.hasNativeHandles() ? LibcudaWitness.find() : Optional.empty());
      case Probe.Missing(String reason, String remedy) ->
          throw new NoDeviceException(
              "The backend %s is not usable: %s; %s".formatted(backend.name(), reason, remedy));
    };
  }
}
