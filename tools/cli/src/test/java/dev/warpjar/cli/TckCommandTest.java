package dev.warpjar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TckCommandTest {
  @TempDir private Path folder;

  @Test
  void namesTheBackendAndEndsWithTheCounts() throws IOException {
    Path xml = folder.resolve("résultat 1.xml");
    Invocation run =
        Invocation.of("tck", "--backend", "fake", "--rules", "3.2,5", "--xml", xml.toString());
    assertThat(run.exitCode()).isZero();
    assertThat(run.out().lines())
        .contains("skip  3.2 A driver that accepts cubins runs them: the driver takes no cubins")
        .endsWith("8 passed, 0 failed, 1 skipped")
        .first()
        .asString()
        .startsWith("Testing backend fake on ");
    assertThat(Files.readString(xml)).contains("tests=\"9\"", "name=\"5.1 ");
  }

  @Test
  void testsABackendFromOutsideInChildJvmsToo() throws IOException {
    Invocation run =
        Invocation.of(
            "tck", "--jar", outsider().toString(), "--backend", "outsider", "--rules", "3.2,12.3");
    assertThat(run.exitCode()).isEqualTo(Failure.FAILED);
    assertThat(run.out())
        .contains("FAIL  3.2", "META-INF/warpjar/outsider.skips", "ok    12.3")
        .endsWith("1 passed, 1 failed, 0 skipped" + System.lineSeparator());
  }

  /** Compiles a backend that hands out the fake's driver, and declares no skips. */
  private Path outsider() throws IOException {
    Path classes = folder.resolve("my classes");
    Path services = Files.createDirectories(classes.resolve("META-INF/services"));
    Files.writeString(services.resolve("dev.warpjar.spi.Backend"), "Outsider");
    Path source =
        Files.writeString(
            folder.resolve("Outsider.java"),
            """
            public class Outsider implements dev.warpjar.spi.Backend {
              private final dev.warpjar.spi.Backend fake = new dev.warpjar.fake.FakeBackend();
              public String name() { return "outsider"; }
              public int priority() { return -1000; }
              public dev.warpjar.spi.Probe probe() { return fake.probe(); }
            }
            """);
    String path = System.getProperty("jdk.module.path", System.getProperty("java.class.path"));
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(
            javac.run(
                System.out, System.err, "-cp", path, "-d", classes.toString(), source.toString()))
        .isZero();
    return classes;
  }

  @Test
  void badInputIsRefusedBeforeAnyRuleRuns() throws IOException {
    String notAJar = Files.writeString(folder.resolve("broken.jar"), "text").toString();
    Map.of(
            "--backend=absent",
            "fake",
            "--rules=3.99",
            "no rule or section '3.99'",
            "--jar=" + notAJar,
            "is not a jar",
            "--jar=" + folder.resolve("missing.jar"),
            "does not exist",
            "--xml=" + folder.resolve("missing/out.xml"),
            "does not exist")
        .forEach(
            (option, message) -> {
              Invocation run = Invocation.of("tck", option);
              assertThat(run.exitCode()).as(option).isEqualTo(Failure.BAD_INPUT);
              assertThat(run.err()).contains(message);
              assertThat(run.out()).isEmpty();
            });
  }
}
