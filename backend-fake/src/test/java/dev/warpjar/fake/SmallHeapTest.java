package dev.warpjar.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.Troubles;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceLimit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A kernel that needs too much memory faults before the JVM's heap is full. */
class SmallHeapTest {
  @ParameterizedTest
  @CsvSource({
    "recurse_for_ever, Stack overflow",
    "raise_flags_for_ever, is too small to simulate",
    "touch_pages_for_ever, is too small to simulate"
  })
  void faults(String kernel, String words) throws IOException, InterruptedException {
    String path =
        String.join(
            File.pathSeparator,
            "target/test-classes",
            System.getProperty("jdk.module.path", "."),
            System.getProperty("java.class.path"));
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                path,
                Child.class.getName(),
                kernel)
            .redirectErrorStream(true)
            .start();

    assertThat(new String(jvm.getInputStream().readAllBytes(), UTF_8)).contains(words);
    assertThat(jvm.waitFor()).isZero();
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      try (Device device = Device.open(new FakeBackend())) {
        var data = device.allocateInts(1L << 30);
        data.slice(0, 1).fill(1);
        device.setLimit(DeviceLimit.STACK_BYTES, 64 << 10);
        device.load(Troubles.AREA).kernel(arguments[0]).launch(Launch.of(1, 1024), data);
        device.synchronize();
      } catch (DeviceFaultException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
