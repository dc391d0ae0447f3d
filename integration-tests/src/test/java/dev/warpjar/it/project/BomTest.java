package dev.warpjar.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The BOM has no parent, so that it pins nothing of others. That leaves it to keep in step. */
class BomTest {
  @Test
  void listsEveryPublishedLibraryAtTheProjectsVersion() throws IOException {
    List<String> published = new ArrayList<>();
    for (String module : values(".", "module")) {
      if (!values(module, "maven.deploy.skip").contains("true") && !module.equals("maven-plugin")) {
        published.add("warpjar-" + module);
      }
    }
    assertThat(values("bom", "artifactId"))
        .filteredOn(artifact -> artifact.startsWith("warpjar-"))
        .containsExactlyInAnyOrderElementsOf(published);
    assertThat(values("bom", "version").getFirst()).isEqualTo(values(".", "version").getFirst());
  }

  private static List<String> values(String module, String element) throws IOException {
    return Pattern.compile("<" + element + ">([^<]*)<")
        .matcher(Files.readString(Path.of("..", module, "pom.xml")))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
