package dev.warpjar.it.libcuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the stand-ins for NVIDIA's libraries with gcc, each once and in a folder of its own. */
final class MockLibrary {
  /**
   * Once a mock is loaded, the process's loader answers every request for libcuda with it. So the
   * tests with this tag have a JVM to themselves.
   */
  static final String TAG = "mock-libcuda";

  static final String DRIVER = "libcuda.so.1";

  private static final Path OUTPUT = Path.of("target", "mock-libcuda").toAbsolutePath();
  private static final Map<String, Path> BUILT = new HashMap<>();

  private MockLibrary() {}

  static Path healthyDriver() {
    return build("healthy", "mock_libcuda.c", DRIVER, "-I/usr/local/cuda/include");
  }

  static Path driver(String variant, String option) {
    return build(variant, "mock_libcuda.c", DRIVER, option);
  }

  static Path driverWithout(String... symbols) {
    String variant = "without-" + symbols[0];
    try {
      Path script = Files.createDirectories(OUTPUT).resolve(variant + ".map");
      Files.writeString(script, "{ local: " + String.join("; ", symbols) + "; };");
      return driver(variant, "-Wl,--version-script=" + script);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the folder that holds the library, or skips the test where it cannot be built. */
  static synchronized Path build(String variant, String source, String library, String... options) {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "the mocks are Linux libraries");
    return BUILT.computeIfAbsent(
        variant + "/" + library,
        file -> {
          List<String> command = new ArrayList<>(List.of("gcc", "-shared", "-fPIC", "-Wall"));
          command.addAll(List.of("-Wl,-soname," + library, "src/test/c/" + source));
          command.addAll(List.of("-o", OUTPUT.resolve(file).toString()));
          command.addAll(List.of(options));
          compile(OUTPUT.resolve(variant), command);
          return OUTPUT.resolve(variant);
        });
  }

  private static void compile(Path folder, List<String> command) {
    try {
      Files.createDirectories(folder);
      Process gcc = start(command);
      String log = new String(gcc.getInputStream().readAllBytes(), UTF_8);
      assertThat(gcc.onExit().join().exitValue()).as(log).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process start(List<String> command) {
    try {
      return new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      return abort("the mocks need gcc: " + e.getMessage());
    }
  }
}
