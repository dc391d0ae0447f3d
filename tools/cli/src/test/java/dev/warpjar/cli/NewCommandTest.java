package dev.warpjar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewCommandTest {
  @TempDir Path root;

  @Test
  void theFoldersNameStaysOutOfTheScripts() {
    Path folder = root.resolve("Zoë's \"café\" ${x}");

    assertThat(Invocation.of("new", folder.toString(), "--gradle").exitCode()).isZero();

    assertThat(folder.resolve("settings.gradle.kts"))
        .content()
        .contains("rootProject.name = \"zoe-s-cafe-x\"");
    assertThat(folder.resolve("build.gradle.kts")).content().containsPattern("version \"[0-9]");
    assertThat(folder.resolve("gradlew")).isExecutable();
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Path pom = Files.writeString(root.resolve("pom.xml"), "mine");

    assertThat(Invocation.of("new", root.toString()).err()).contains("is not empty");
    assertThat(Invocation.of("new", pom.toString()).exitCode()).isEqualTo(2);
    assertThat(pom).hasContent("mine");
  }
}
