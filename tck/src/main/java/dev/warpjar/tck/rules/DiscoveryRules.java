package dev.warpjar.tck.rules;

import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.StubBackend;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Section 1: finding a backend and its driver. */
public final class DiscoveryRules {
  private DiscoveryRules() {}

  @Rule(id = "1.1", title = "A backend has one plain name")
  public static void name(DriverBench bench) {
    Backend backend = bench.subject.backend();
    assertTrue(backend.name().matches("[a-z][a-z0-9-]*"), "the name '" + backend.name() + "'");
    assertEquals(backend.name(), backend.name());
    assertEquals(backend.priority(), backend.priority());
  }

  @Rule(id = "1.2", title = "A probe can be repeated", calls = "deviceCount deviceUuid")
  public static void repeatedProbe(DriverBench bench) {
    long value = bench.ints(42);
    Driver again = assertInstanceOf(Probe.Ready.class, bench.subject.backend().probe()).driver();
    assertWithin(1, Integer.MAX_VALUE, again.deviceCount(), "the number of devices");
    assertEquals(bench.driver.deviceCount(), again.deviceCount());
    assertEquals(bench.driver.deviceUuid(0), again.deviceUuid(0));
    assertEquals(42, bench.readInt(value), "memory from before the probe");
  }

  @Rule(id = "1.3", title = "The driver's version is a CUDA release", calls = "version")
  public static void version(DriverBench bench) {
    CudaVersion version = bench.driver.version();
    assertWithin(11, 99, version.major(), "the major version");
    assertWithin(0, 9, version.minor(), "the minor version");
  }

  @Rule(id = "1.4", title = "An unknown feature is absent", calls = "feature")
  public static void unknownFeature(DriverBench bench) {
    interface FromALaterRelease {}
    assertEquals(Optional.empty(), bench.driver.feature(FromALaterRelease.class));
  }

  @Rule(id = "1.5", title = "Asking for an absent backend lists those found")
  public static void absentBackend(ApiBench bench) throws IOException {
    try (var _ = new ExtraProviders(ExtraProviders.Sound.class)) {
      assertRejected(
          NoDeviceException.class, () -> Backends.named("absent"), "absent", "tck-sound");
    }
  }

  @Rule(id = "1.6", title = "A provider that throws does not hide the others")
  public static void throwingProvider(ApiBench bench) throws IOException {
    try (var _ = new ExtraProviders(ExtraProviders.Throwing.class, ExtraProviders.Sound.class)) {
      assertEquals("tck-sound", Backends.named("tck-sound").name());
      assertRejected(NoDeviceException.class, () -> Backends.named("absent"), "on purpose");
    }
  }

  @Rule(id = "1.7", title = "A failed probe explains itself and can be retried")
  public static void failedProbe(ApiBench bench) {
    Deque<Supplier<Probe>> probes =
        new ArrayDeque<>(
            List.of(
                () -> new Probe.Missing("the card is asleep", "wake it"),
                () -> {
                  throw new UnsatisfiedLinkError("no such library");
                },
                bench.backend::probe));
    Backend late = new StubBackend("late", 0, () -> probes.remove().get());
    assertRejected(NoDeviceException.class, () -> Device.open(late), "is asleep", "wake it");
    assertRejected(NoDeviceException.class, () -> Device.open(late), "no such library");
    try (Device device = Device.open(late)) {
      assertSame(late, device.backend());
    }
  }
}
