package dev.warpjar.consumers;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.compiler.toolkit.Toolkit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's Maven project, built against this reactor's jars from a repository of its own. */
record Consumer(Path root) {
  private static final String VERSION = System.getProperty("consumer.warpjar.version");
  private static final Path REPOSITORY = Path.of("target/consumer-repository").toAbsolutePath();
  private static final String MARKER = "tools/gradle-plugin/marker";
  private static final List<String> RUNTIME =
      List.of("ptx", "api", "backend-common", "backend-ffm", "backend-fake");

  /** Does what {@code ./build install} would, and leaves the user's own repository alone. */
  static void installWarpjar() throws IOException {
    install("parent", Path.of("../pom.xml"), ".pom");
    install("bom", Path.of("../bom/pom.xml"), ".pom");
    install(MARKER, Path.of("..", MARKER, "pom.xml"), ".pom");
    for (String module :
        Stream.concat(
                RUNTIME.stream(),
                Stream.of(
                    "tools/compiler",
                    "tools/maven-plugin",
                    "tools/gradle-plugin",
                    "libraries/junit"))
            .toList()) {
      install(module, Path.of("..", module, "pom.xml"), ".pom");
      install(module, jar(module), ".jar");
    }
  }

  private static void install(String module, Path file, String extension) throws IOException {
    Path folder = REPOSITORY.resolve("dev/warpjar/" + artifact(module)).resolve(VERSION);
    Path copy = folder.resolve(artifact(module) + "-" + VERSION + extension);
    Files.createDirectories(folder);
    Files.copy(file, copy, REPLACE_EXISTING);
  }

  private static Path jar(String module) {
    return Path.of("..", module, "target", artifact(module) + "-" + VERSION + ".jar");
  }

  private static String artifact(String module) {
    return module.equals(MARKER)
        ? "dev.warpjar.gradle.plugin"
        : "warpjar-" + Path.of(module).getFileName();
  }

  /** Copies a project without its build folders, and passes each text file through {@code edit}. */
  Consumer copyTo(Path destination, UnaryOperator<String> edit) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path file : paths.filter(Files::isRegularFile).map(root::relativize).toList()) {
        if (!file.toString().matches("(.*/)?target/.*")) {
          Path copy = destination.resolve(file);
          Files.createDirectories(copy.getParent());
          if (file.toString().endsWith(".cubin")) {
            Files.copy(root.resolve(file), copy);
          } else {
            Files.writeString(copy, edit.apply(Files.readString(root.resolve(file))));
          }
        }
      }
    }
    return new Consumer(destination);
  }

  /** Returns Maven's output. It reads other plugins from the repository of the outer build. */
  String maven(String... arguments) throws Exception {
    return run(
        List.of(
            Path.of(System.getProperty("consumer.maven.home"), "bin", "mvn").toString(),
            "--batch-mode",
            "-Dmaven.repo.local=" + REPOSITORY,
            "-Dmaven.repo.local.tail=" + System.getProperty("consumer.outer.repository"),
            "-Dwarpjar.version=" + VERSION),
        arguments);
  }

  /**
   * Returns the output of the Gradle that GRADLE_HOME names. Its home lies in this module's build
   * folder.
   */
  String gradle(String... arguments) throws Exception {
    return run(
        List.of(
            Path.of(System.getenv("GRADLE_HOME"), "bin", "gradle").toString(),
            "--console=plain",
            "--warning-mode=all",
            "--gradle-user-home",
            REPOSITORY.resolveSibling("gradle-home").toString(),
            "-Dmaven.repo.local=" + REPOSITORY),
        arguments);
  }

  /** Writes what {@code warpjar new} does. */
  static Consumer starter(Path folder, String... options) throws Exception {
    new Consumer(folder.getParent())
        .run(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-p",
                jar("tools/cli").toAbsolutePath()
                    + File.pathSeparator
                    + Path.of("../tools/cli/target/lib").toAbsolutePath(),
                "-m",
                "dev.warpjar.cli/dev.warpjar.cli.Warpjar",
                "new",
                folder.toString()),
            options);
    return new Consumer(folder);
  }

  void append(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(
        root.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static void assumeNvcc() {
    assumeTrue(
        Toolkit.find(Optional.empty(), Optional.empty(), System.getenv()).nvcc().isPresent(),
        "needs nvcc: run warpjar toolkit install");
  }

  String java(String... arguments) throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return run(List.of(java.toString(), "-Dwarpjar.backend=fake"), arguments).strip();
  }

  /** Returns a path of these jars and Warpjar's. */
  static String pathWith(String... jars) {
    return Stream.concat(Stream.of(jars), RUNTIME.stream().map(m -> "" + jar(m).toAbsolutePath()))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private String run(List<String> program, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of(arguments));
    Path log = REPOSITORY.resolveSibling("consumer.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.toFile());
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("MAVEN_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(15, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as("%s%n%s", command, output).isZero();
    return output;
  }
}
