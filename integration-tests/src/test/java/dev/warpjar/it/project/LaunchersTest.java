package dev.warpjar.it.project;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs copies of the scripts, under the C locale, in a path with a space and an accent. */
@EnabledOnOs(OS.LINUX)
class LaunchersTest {
  private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  @TempDir Path temporary;
  private Path root;
  private final Map<String, String> environment = new HashMap<>();

  private record Result(int exitCode, String out, String err) {}

  @BeforeEach
  void copyTheScripts() throws IOException {
    root = temporary.resolve("José's work");
    for (String script :
        List.of(
            "build",
            "bin/warpjar",
            "examples/run",
            "scripts/launch.sh",
            "scripts/jdk.sh",
            "scripts/locale.sh")) {
      Files.copy(PROJECT.resolve(script), withFolder(root.resolve(script)), COPY_ATTRIBUTES);
    }
    Files.writeString(root.resolve("pom.xml"), "");
    // This hides the machine's own JDKs.
    script(temporary.resolve("tools/bin/javac"), "");
    environment.put("PATH", temporary.resolve("tools/bin") + ":" + System.getenv("PATH"));
    environment.put("WARPJAR_JDK_DIRS", temporary.resolve("jdks").toString());
    environment.put("LC_ALL", "C");
  }

  @ParameterizedTest
  @CsvSource({"build, 0", "bin/warpjar, 0", "examples/run, 0", "build, 17", "examples/run, 21"})
  void aMissingOrOlderJdkGetsOneLine(String launcher, int release) throws Exception {
    if (release > 0) {
      environment.put("JAVA_HOME", jdk(release).toString());
    }
    Result result = run(root.resolve(launcher));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .hasLineCount(1)
        .contains("needs JDK 25", release > 0 ? "only JDK " + release : "no JDK", "install");
  }

  @Test
  void buildsOnlyWhatIsMissingOrStaleAndKeepsQuiet() throws Exception {
    environment.put("JAVA_HOME", jdk(17).toString());
    jdk(25);
    Path source = Files.writeString(withFolder(root.resolve("libraries/blas/src/main/A.java")), "");
    script(
        root.resolve("mvnw"),
        """
        echo chatter
        mkdir -p tools/cli/target/lib && cd tools/cli/target
        touch warpjar-cli-1.0.jar lib/warpjar-blas-1.0.jar lib/warpjar-backend-ffm-1.0.jar libraries.txt
        """);
    Path warpjar = root.resolve("bin/warpjar");

    Result first = run(warpjar, "two words", "*");
    assertThat(first.err()).hasLineCount(1).contains("Building");
    assertThat(first.out().lines())
        .startsWith("java 25")
        .contains("--enable-native-access=dev.warpjar.backend.ffm")
        .endsWith("two words", "*");
    assertThat(run(warpjar).err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(3600)));
    assertThat(run(warpjar).err()).contains("Building");
  }

  @Test
  void aFailedBuildShowsItsErrorAndRunsNothing() throws Exception {
    jdk(25);
    script(root.resolve("mvnw"), "echo 'A.java:3: error'; exit 1");
    Result result = run(root.resolve("examples/run"));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("A.java:3: error", "launch.log");
  }

  @Test
  void aBundleRunsTheExampleThroughALinkFromAnotherFolder() throws Exception {
    Path target = PROJECT.resolve("examples/target");
    assumeTrue(Files.exists(target.resolve("libraries.txt")), "examples is not packaged yet");
    Files.createSymbolicLink(root.resolve("runtime"), Path.of(System.getProperty("java.home")));
    try (Stream<Path> files = Files.walk(target, 2)) {
      for (Path jar : files.filter(file -> file.toString().matches(".*(\\d|T)\\.jar")).toList()) {
        Files.copy(jar, withFolder(root.resolve("lib").resolve(jar.getFileName())));
      }
    }
    Files.copy(
        PROJECT.resolve("examples/src/test/pictures/colour.jpg"), temporary.resolve("été.jpg"));
    Path link =
        Files.createSymbolicLink(temporary.resolve("example"), root.resolve("examples/run"));

    Result result = run(link, "edges", "été.jpg");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).hasLineCount(5).startsWith("backend");
    assertThat(result.err()).doesNotContain("native access", "Unknown module");
    assertThat(temporary.resolve("edges.png")).isNotEmptyFile();
  }

  /** Makes a JDK whose java prints its release and its arguments. */
  private Path jdk(int release) throws IOException {
    Path home = temporary.resolve("jdks/jdk " + release);
    script(home.resolve("bin/javac"), "");
    script(home.resolve("bin/java"), "printf '%s\\n' 'java " + release + "' \"$@\"");
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + release + ".0.1\"\n");
    return home;
  }

  private static void script(Path file, String body) throws IOException {
    Files.writeString(withFolder(file), "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private static Path withFolder(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return file;
  }

  private Result run(Path launcher, String... arguments) throws Exception {
    Path out = temporary.resolve("out.txt");
    Path err = temporary.resolve("err.txt");
    var builder = new ProcessBuilder(launcher.toString()).directory(temporary.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(Duration.ofMinutes(3))).as("it ended").isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }
}
