package dev.warpjar.tck.bench;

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
 * @param threadContext the calling thread's CUDA context, if the backend is on NVIDIA's driver
 */
public record Subject(
    Backend backend,
    Driver driver,
    Duration patience,
    Supplier<Optional<ThreadContext>> threadContext) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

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
              () -> driver.hasNativeHandles() ? LibcudaContext.find() : Optional.empty());
      case Probe.Missing(String reason, String remedy) ->
          throw new NoDeviceException(
              "The backend %s is not usable: %s; %s".formatted(backend.name(), reason, remedy));
    };
  }
}
