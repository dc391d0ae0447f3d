package dev.warpjar.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The BOM has no parent, so that it pins nothing of others. That leaves it to keep in step. */
class BomTest {
  @Test
  void listsEveryPublishedLibraryAtTheProjectsVersion() throws IOException {
    List<String> published =
        Poms.publishedModules().stream()
            .filter(module -> !module.contains("-plugin"))
            .map(module -> "warpjar-" + Path.of(module).getFileName())
            .toList();
    assertThat(Poms.values("bom", "artifactId"))
        .filteredOn(artifact -> artifact.startsWith("warpjar-"))
        .containsExactlyInAnyOrderElementsOf(published);
    assertThat(Poms.values("bom", "version").getFirst())
        .isEqualTo(Poms.values(".", "version").getFirst());
  }
}
