package dev.warpjar.it.libcuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Backends;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Gives each test a real backend's driver, on the healthy mock. */
@Tag(MockLibrary.TAG)
abstract class OnMockDriver {
  final String backend;
  MockControls mock;
  Driver driver;

  OnMockDriver(String backend) {
    this.backend = backend;
  }

  @BeforeEach
  void probe() {
    assumeTrue(isFfm() || System.getProperty("os.arch").equals("amd64"), "JCuda is for x86-64");
    Path folder = MockLibrary.healthyDriver();
    System.setProperty("warpjar.library.path", folder.toString());
    mock = new MockControls(folder.resolve(MockLibrary.DRIVER));
    driver = ((Probe.Ready) Backends.named(backend).probe()).driver();
  }

  @AfterEach
  void leavesTheThreadAsItWas() {
    if (mock != null) {
      assertThat(mock.number("mockContextDepth")).isZero();
      assertThat(mock.number("mockCaptureMode")).isZero();
    }
  }

  boolean isFfm() {
    return backend.equals("ffm");
  }

  /** A suffix picks a layout, which the mock's prototypes check, so it is left out here. */
  List<String> callsOf(Runnable work) {
    return mock.callsOf(work).stream().map(call -> call.replace("_v2(", "(")).toList();
  }

  <T> T feature(Class<T> type) {
    return driver.feature(type).orElseThrow();
  }

  static DriverException failureOf(Runnable work) {
    DriverException thrown = catchThrowableOfType(DriverException.class, work::run);
    assertThat(thrown).isNotNull();
    return thrown;
  }
}
