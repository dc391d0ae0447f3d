package dev.warpjar.ptx.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class of these tests in a process with little memory. */
final class CappedJvm {
  private CappedJvm() {}

  /** Returns the output of a run that must succeed within the time. */
  static String run(Path folder, String heap, Duration time, List<String> mainAndArguments)
      throws IOException, InterruptedException {
    String classPath =
        String.join(
            File.pathSeparator,
            Path.of("target/classes").toAbsolutePath().toString(),
            Path.of("target/test-classes").toAbsolutePath().toString(),
            System.getProperty("java.class.path"));
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xmx" + heap, "-Xss512k", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath));
    command.addAll(mainAndArguments);
    Path log = Files.createDirectories(folder).resolve("output.log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = process.waitFor(time);
      String output = new String(Files.readAllBytes(log), UTF_8);
      String tail = output.substring(Math.max(0, output.length() - 4000));
      assertThat(ended).as("ended within %s:%n%s", time, tail).isTrue();
      assertThat(process.exitValue()).as("%s:%n%s", log, tail).isZero();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }
}
