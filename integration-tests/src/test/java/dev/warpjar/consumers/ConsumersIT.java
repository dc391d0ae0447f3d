package dev.warpjar.consumers;

import static dev.warpjar.consumers.Consumer.pathWith;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumersIT {
  @TempDir Path home;

  @BeforeAll
  static void install() throws IOException {
    Consumer.installWarpjar();
  }

  private Consumer project(String name, String folder) throws IOException {
    return new Consumer(Path.of("src/it", name)).copyTo(home.resolve(folder), identity());
  }

  @Test
  void twoLockedLibrariesRunOnTheModulePathTheClassPathAndShaded() throws Exception {
    Consumer libraries = project("libraries", "libraries");
    assertThat(libraries.maven("verify")).doesNotContain("Compiling kernels.cu");

    String path =
        pathWith(
            "ramp/target/ramp-1.jar", "square/target/square-1.jar", "program/target/program-1.jar");
    String main = "com.example.program.Main";
    String squares = "[9, 16, 25, 36]";
    assertThat(libraries.java("-p", path, "-m", "com.example.program/" + main)).isEqualTo(squares);
    assertThat(libraries.java("-cp", path, main)).isEqualTo(squares);
    assertThat(libraries.java("-jar", "program/target/program-1-shaded.jar")).isEqualTo(squares);
  }

  @Test
  void theFirstExampleRunsAndItsLockGivesTheSameJarWithoutAToolkit() throws Exception {
    Consumer.assumeNvcc();
    String jar = "target/first-example-1.jar";
    Consumer author = project("first-example", "Zoë's café");
    assertThat(author.maven("package", "warpjar:lock")).contains("needs at least driver");
    assertThat(author.java("-cp", pathWith(jar), "com.example.Main"))
        .isEqualTo("[12.0, 24.0, 36.0]");
    try (ZipFile built = new ZipFile(author.root().resolve(jar).toFile())) {
      assertThat(built.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.endsWith(".sm_75.cubin"))
          .anyMatch(name -> name.endsWith(".sm_120.cubin"));
    }

    // The jar holds the pom as it is, so that alone keeps its line ends.
    Consumer colleague =
        author.copyTo(
            home.resolve("elsewhere"),
            text -> text.startsWith("<?xml") ? text : text.replace("\n", "\r\n"));
    Path leftOver = colleague.root().resolve("target/classes/Deleted.warpjar-area");
    Files.writeString(Files.createDirectories(leftOver).resolve("manifest.txt"), "");
    colleague.maven("warpjar:check", "package", "-Dwarpjar.toolkit=" + home);
    assertThat(colleague.root().resolve(jar)).hasSameBinaryContentAs(author.root().resolve(jar));
  }

  @Test
  void aNewProjectPassesRunsAndHoldsItsCoverage() throws Exception {
    Consumer.assumeNvcc();
    Consumer project = Consumer.starter(home.resolve("Zoë's café"));
    project.append(
        ".mvn/maven.config",
        "-Dwarpjar.tiers=sm_75\n-Dwarpjar.cubins=none\n-Dwarpjar.minimumLineCoverage=1\n");

    assertThat(project.maven("verify", "exec:java"))
        .contains("Tests run: 1, Failures: 0", "lines (100%)", "[12.0, 24.0, 36.0]");
    assertThat(project.root().resolve("target/reports/warpjar/lcov.info"))
        .content()
        .contains("vectors.cu", "DA:4,");

    project.append("src/main/cuda/untested.cu", "__global__ void idle(int* x) { *x = 1; }\n");
    assertThatThrownBy(() -> project.maven("verify"))
        .hasMessageContaining("test more, or lower it");
  }
}
