package dev.warpjar.examples.tracing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Vectors;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.LaunchException;
import dev.warpjar.spi.Probe;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TracingBackendTest {
  @Test
  void reportsCallsWithTheirResultsAndFailures() {
    List<String> lines = new CopyOnWriteArrayList<>();
    try (Device gpu = Device.open(new TracingBackend(new FakeBackend(), lines::add))) {
      DeviceArray.OfFloat x = gpu.upload(new float[] {1, 2});
      Vectors.load(gpu).saxpy(Launch.over(2), 2, 2f, x, x);
      assertThatThrownBy(() -> Vectors.load(gpu).saxpy(Launch.of(1, 2048), 2, 2f, x, x))
          .isInstanceOf(LaunchException.class);
      assertThat(x.toArray()).containsExactly(3, 6);
    }
    assertThat(lines)
        .contains("deviceCount() = 1")
        .anyMatch(line -> line.matches("launch\\(.*saxpy<<<1x1x1, 256x1x1>>>\\)"))
        .anyMatch(line -> line.contains("2048x1x1>>>) threw cuLaunchKernel"))
        .noneMatch(line -> line.endsWith("= false") && line.startsWith("isStreamDone"));
  }

  @Test
  void isFoundByNameAndComesLast() {
    assertThat(Backends.all().getLast()).isInstanceOf(TracingBackend.class);
    assertThat(Backends.named("tracing").probe()).isInstanceOf(Probe.Ready.class);
  }
}
