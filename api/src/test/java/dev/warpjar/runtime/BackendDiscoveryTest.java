package dev.warpjar.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.ManualDriver;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackendDiscoveryTest {
  private record Working(String name, int priority) implements Backend {
    @Override
    public Probe probe() {
      return new Probe.Ready(new ManualDriver());
    }
  }

  private record Absent(String name, int priority) implements Backend {
    @Override
    public Probe probe() {
      return new Probe.Missing("no driver", "install one");
    }
  }

  private record Throwing(String name, int priority) implements Backend {
    @Override
    public Probe probe() {
      throw new UnsatisfiedLinkError("no library");
    }
  }

  private static BackendDiscovery of(Backend... backends) {
    return new BackendDiscovery(List.of(List.of(backends)));
  }

  @Test
  void theBestUsableBackendIsTaken() {
    var discovery = of(new Working("low", 1), new Absent("high", 3), new Throwing("middle", 2));
    assertThat(discovery.preferred(Optional.empty()).backend().name()).isEqualTo("low");
  }

  @Test
  void nothingStandsInForANamedBackend() {
    var discovery = of(new Working("low", 1), new Absent("high", 3));
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> discovery.preferred(Optional.of("high")))
        .withMessageContaining("no driver; install one");
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> discovery.preferred(Optional.of("other")))
        .withMessageContaining("Found: [high, low]");
  }

  @Test
  void withoutAUsableBackendEveryReasonIsGiven() {
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> of(new Absent("a", 1), new Throwing("b", 2)).preferred(Optional.empty()))
        .withMessageContainingAll("a: no driver; install one", "b: its probe threw", "no library");
  }

  @Test
  void aProviderThatFailsToLoadHidesNoOther() {
    Supplier<Backend> broken =
        () -> {
          throw new ServiceConfigurationError("broken provider");
        };
    Iterable<Backend> providers =
        () -> Stream.of(broken, () -> new Working("fine", 1)).map(Supplier::get).iterator();

    var discovery = new BackendDiscovery(List.of(providers));
    assertThat(discovery.preferred(Optional.empty()).backend().name()).isEqualTo("fine");
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> discovery.named("other"))
        .withMessageContaining("broken provider");
  }
}
