package dev.warpjar.integration.observing;

import static dev.warpjar.integration.observing.Work.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.warpjar.Device;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.Profile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.model.DeviceFaultException;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
  private static final String QUICK = "observing/chores.bump<0>";
  private static final String SLOW = "observing/chores.bump<20000>";

  @TempDir Path folder;

  @KernelTest
  void hasTheWorkOfAllStreamsWhileItIsOpen(Device gpu) {
    try (Work work = new Work(gpu);
        DeviceStream other = gpu.newStream()) {
      work.run(work.quick, ONE);
      Profile profile = gpu.profile();
      work.run(work.quick, ONE);
      work.run(work.slow, ONE);
      gpu.synchronize();
      work.run(work.quick, ONE.on(other));
      profile.close();
      work.run(work.slow, ONE);

      work.assertRuns(5);
      assertThat(profile.entries())
          .extracting(Profile.Entry::name, Profile.Entry::count)
          .containsExactlyInAnyOrder(tuple(SLOW, 1L), tuple(QUICK, 2L));
      assertThat(profile.entries().stream().mapToDouble(Profile.Entry::share).sum())
          .isBetween(0.999, 1.001);
      assertThat(profile.table()).contains("Share", SLOW);
    }
  }

  @KernelTest(backends = {"fake", "ffm"})
  void looksInsideAGraphAndFollowsItsUpdate(Device gpu) {
    try (Work work = new Work(gpu);
        var spare = gpu.allocateInts(64);
        DeviceGraph graph =
            gpu.defaultStream()
                .recordGraph(
                    () ->
                        gpu.defaultStream()
                            .branch(() -> work.run(work.slow, ONE), () -> spare.fill(1)));
        Profile profile = gpu.profile()) {
      for (int i = 0; i < 20; i++) {
        graph.launch();
      }
      graph.update(() -> work.run(work.quick, ONE));
      graph.launch();

      assertThat(profile.entries())
          .extracting(Profile.Entry::name, Profile.Entry::count)
          .containsExactlyInAnyOrder(tuple(SLOW, 20L), tuple("(fill)", 20L), tuple(QUICK, 1L));
      work.assertRuns(21);
    }
  }

  @KernelTest
  void copiesHaveTheirBytesAndReachTheTraceAndTheFlightRecorder(Device gpu) throws IOException {
    Path trace = folder.resolve("trace.json");
    try (Recording recording = new Recording()) {
      recording.enable("dev.warpjar.DeviceWork");
      recording.start();
      try (Profile profile = gpu.profile();
          var array = gpu.upload(new int[100_000])) {
        assertThat(array.slice(0, 10).toArray()).hasSize(10);
        assertThat(profile.entries())
            .extracting(Profile.Entry::bytes)
            .containsExactlyInAnyOrder(400_000L, 40L);
        profile.writeTrace(trace);
      }
      recording.dump(folder.resolve("run.jfr"));
    }

    assertThat(trace)
        .content()
        .startsWith("{\"traceEvents\":[")
        .contains("\"ph\":\"X\"", "{\"bytes\":40}}");
    assertThat(
            RecordingFile.readAllEvents(folder.resolve("run.jfr")).stream()
                .filter(it -> it.hasField("deviceTime"))
                .mapToLong(it -> it.getLong("bytes"))
                .sum())
        .isEqualTo(400_040);
  }

  @Test
  void aPropertyProfilesADeviceUntilItCloses() throws IOException {
    System.setProperty("warpjar.profile", folder.resolve("Zoë's trace.json").toString());
    try {
      try (Device gpu = Device.open(new FakeBackend());
          Work work = new Work(gpu)) {
        work.run(work.quick, ONE);
        gpu.synchronize();
      }
      System.setProperty("warpjar.profile", folder.toString());
      assertThatThrownBy(() -> Device.open(new FakeBackend()))
          .hasMessageContaining("Set it to a file");
    } finally {
      System.clearProperty("warpjar.profile");
    }
    assertThat(folder.resolve("Zoë's trace.json")).content().contains(QUICK);
  }

  private static void register(MeterRegistry registry, Device gpu) {
    // Micrometer keeps only a weak reference, so give it the device.
    FunctionCounter.builder("gpu.launches", gpu, it -> (double) it.counters().launches())
        .register(registry);
    FunctionCounter.builder("gpu.uploaded", gpu, it -> (double) it.counters().bytesToDevice())
        .register(registry);
    Gauge.builder("gpu.memory", gpu, it -> (double) it.counters().usedBytes()).register(registry);
    Gauge.builder("gpu.faults", gpu, it -> (double) it.counters().faults()).register(registry);
  }

  @KernelTest
  void countersReachMicrometer(Device gpu) {
    MeterRegistry registry = new SimpleMeterRegistry();
    register(registry, gpu);
    try (Work work = new Work(gpu);
        var more = gpu.upload(new int[1000])) {
      work.run(work.quick, ONE);
      assertThat(more.toArray()).hasSize(1000);

      assertThat(registry.get("gpu.launches").functionCounter().count()).isEqualTo(1);
      assertThat(registry.get("gpu.uploaded").functionCounter().count()).isEqualTo(4016);
      assertThat(registry.get("gpu.memory").gauge().value()).isGreaterThanOrEqualTo(4016);
      assertThat(registry.get("gpu.faults").gauge().value()).isZero();
      assertThat(gpu.counters().bytesToHost()).isEqualTo(4000);
    }
  }

  @Test
  void aFaultIsCountedAndLeavesTheProfileReadable() {
    try (Device gpu = Device.open(new FakeBackend());
        Work work = new Work(gpu);
        Profile profile = gpu.profile()) {
      work.run(work.quick, ONE);
      assertThat(profile.entries()).hasSize(1);
      work.quick.launch(ONE, work.given, gpu.allocate(Chores.Link.TYPE, 0));
      assertThatThrownBy(gpu::synchronize).isInstanceOf(DeviceFaultException.class);

      assertThat(gpu.counters().faults()).isEqualTo(1);
      assertThat(profile.table()).contains(QUICK);
    }
  }
}
