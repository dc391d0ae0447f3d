package dev.warpjar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "new",
    description = "Write a small project with a kernel, a main class and a test.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class NewCommand implements Callable<Integer> {
  private static final List<String> COMMON =
      List.of(
          ".gitignore",
          "src/main/cuda/vectors.cu",
          "src/main/java/com/example/Main.java",
          "src/test/java/com/example/VectorsTest.java");
  private static final List<String> MAVEN =
      List.of("pom.xml", "mvnw", ".mvn/jvm.config", ".mvn/wrapper/maven-wrapper.properties");
  private static final List<String> GRADLE =
      List.of(
          "settings.gradle.kts",
          "build.gradle.kts",
          "gradle.properties",
          "gradlew",
          "gradle/gradle-daemon-jvm.properties",
          "gradle/wrapper/gradle-wrapper.jar",
          "gradle/wrapper/gradle-wrapper.properties");

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "A folder that is new or empty.")
  private Path folder;

  @Option(names = "--gradle", description = "Build with Gradle instead of Maven.")
  private boolean gradle;

  @Override
  public Integer call() throws IOException {
    requireRoom();
    String name = projectName();
    for (String file :
        Stream.concat(COMMON.stream(), (gradle ? GRADLE : MAVEN).stream()).toList()) {
      Path path = folder.resolve(file);
      Files.createDirectories(path.toAbsolutePath().resolveSibling(""));
      byte[] content = template(file);
      Files.write(
          path,
          file.endsWith(".jar")
              ? content
              : new String(content, UTF_8)
                  .replace("@name@", name)
                  .replace("@version@", Warpjar.version())
                  .getBytes(UTF_8),
          StandardOpenOption.CREATE_NEW);
    }
    String wrapper = gradle ? "gradlew" : "mvnw";
    boolean _ = folder.resolve(wrapper).toFile().setExecutable(true, false);
    spec.commandLine()
        .getOut()
        .print(
            """
        Wrote the project %s. In %s, on JDK 25:
          ./%s %s   tests the kernel
          ./%s %s   runs it
        It takes Warpjar from your local Maven repository, where ./build install puts it.
        If warpjar doctor finds no nvcc, first run: warpjar toolkit install
        """
                .formatted(
                    name,
                    folder,
                    wrapper,
                    gradle ? "check" : "verify           ",
                    wrapper,
                    gradle ? "run  " : "compile exec:java"));
    return 0;
  }

  private void requireRoom() throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.anyMatch(entry -> !entry.endsWith(".git"))) {
          throw Failure.badInput(folder + " is not empty. Name a new folder.");
        }
      }
    }
  }

  /** It goes into build scripts, so it keeps only what needs no quoting. */
  private String projectName() {
    String last = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
    String name =
        Normalizer.normalize(last, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return name.isEmpty() ? "kernels" : name;
  }

  /** Builds leave hidden files out of a jar, so the templates have no leading dot. */
  private static byte[] template(String file) throws IOException {
    try (InputStream in =
        NewCommand.class.getResourceAsStream("/warpjar-starter/" + file.replaceFirst("^\\.", ""))) {
      return Objects.requireNonNull(in, file).readAllBytes();
    }
  }
}
