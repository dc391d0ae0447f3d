package dev.warpjar.integration.observing;

import static dev.warpjar.integration.observing.Work.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.Tuner;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.model.LaunchException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunerTest {
  @TempDir Path folder;

  @KernelTest
  void trialsLeaveAllThatTheyReachAsItWas(Device gpu) {
    try (Work work = new Work(gpu)) {
      work.run(work.quick, ONE);

      var best = gpu.tuner().fastest(work.chores.bumpFamily(), 1, it -> work.run(it, ONE));

      work.assertRuns(1);
      assertThat(gpu.counters().graphLaunches()).isGreaterThan(2);
      assertThat(best.intArgument(0)).isZero();
    }
  }

  @KernelTest
  void aRefusedShapeIsSkipped(Device gpu) {
    Launch greedy = ONE.withSharedBytes(1 << 20);
    try (Work work = new Work(gpu)) {
      Tuner tuner = gpu.tuner();
      Kernel kernel = work.quick.kernel();

      assertThat(tuner.fastest(kernel, List.of(greedy, ONE), 1, it -> work.run(work.quick, it)))
          .isSameAs(ONE);
      assertThatThrownBy(
              () -> tuner.fastest(kernel, List.of(greedy), 1, it -> work.run(work.quick, it)))
          .isInstanceOf(LaunchException.class);
      assertThatThrownBy(() -> tuner.fastest(kernel, List.of(ONE), new int[1], _ -> {}))
          .hasMessageContaining("another text in every run");
      work.assertRuns(0);
    }
  }

  /** Starts a device, and tells whether it had to tune. */
  private static boolean tunes(Path file, DeviceProfile profile, Object key) {
    try (Device gpu =
            Device.open(
                FakeBackend.builder().profile(profile).build(),
                DeviceOptions.DEFAULT.withTunings(file));
        Work work = new Work(gpu)) {
      var _ =
          gpu.tuner()
              .fastest(
                  work.quick.kernel(),
                  List.of(ONE, Launch.of(1, 32)),
                  key,
                  it -> work.run(work.quick, it));
      return gpu.counters().graphLaunches() > 0;
    }
  }

  private static boolean tunes(Path file, Object key) {
    return tunes(file, DeviceProfile.H100, key);
  }

  @Test
  void aRestartTunesOnlyForAnotherKeyOrGpu() {
    Path file = folder.resolve("mes données/tunings.txt");
    String key = "a\tb\nc\\é";

    assertThat(tunes(file, key)).isTrue();
    assertThat(tunes(file, key)).isFalse();
    assertThat(tunes(file, 2)).isTrue();
    assertThat(tunes(file, DeviceProfile.T4, key)).isTrue();
    assertThat(tunes(file, key)).isFalse();
  }

  @Test
  void damageCostsOnlyTheLinesThatItTouches() throws IOException {
    Path file = folder.resolve("tunings.txt");
    tunes(file, 1);
    tunes(file, 2);
    String text = Files.readString(file);
    Files.writeString(file, "\uFEFF" + text.substring(0, text.length() - 5).replace("\n", "\r\n"));

    assertThat(tunes(file, 1)).isFalse();
    assertThat(tunes(file, 2)).isTrue();
    assertThat(tunes(file, 2)).isFalse();
  }

  @Test
  void aForeignFileIsLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("letter.txt"), "Dear all");

    assertThat(tunes(file, 1)).isTrue();
    assertThat(file).hasContent("Dear all");
    assertThat(tunes(folder, 1)).isTrue();
  }

  @Test
  void aFileInAJarNeedsNoSetting() throws IOException {
    tunes(folder.resolve("META-INF/warpjar/tunings.txt"), 1);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(tunes(folder.resolve("absent.txt"), 1)).isFalse();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void writersWhoShareAFileLoseNothing() {
    DeviceOptions options = DeviceOptions.DEFAULT.withTunings(folder.resolve("tunings.txt"));
    try (Device reader = Device.open(new FakeBackend(), options)) {
      assertThat(reader.tuner().recall("0")).isEmpty();
      try (var threads = Executors.newFixedThreadPool(4)) {
        IntStream.range(0, 4)
            .forEach(
                first ->
                    threads.execute(
                        () -> {
                          try (Device gpu = Device.open(new FakeBackend(), options)) {
                            IntStream.range(50 * first, 50 * first + 50)
                                .forEach(i -> gpu.tuner().remember("" + i, "tile " + i));
                          }
                        }));
      }
      IntStream.range(0, 200)
          .forEach(i -> assertThat(reader.tuner().recall("" + i)).hasValue("tile " + i));
    }
  }

  @KernelTest
  void aTrialOnAnotherStreamIsRefusedBeforeItRuns(Device gpu) {
    try (Work work = new Work(gpu);
        DeviceStream other = gpu.newStream()) {
      Tuner tuner = gpu.tuner().on(other);

      assertThatThrownBy(() -> tuner.fastest(work.chores.bumpFamily(), 1, it -> work.run(it, ONE)))
          .hasMessageContaining("launch.on(stream)");
      var _ = tuner.fastest(work.chores.bumpFamily(), 1, it -> work.run(it, ONE.on(other)));

      work.assertRuns(0);
    }
  }
}
