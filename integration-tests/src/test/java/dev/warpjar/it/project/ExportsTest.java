package dev.warpjar.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The compatibility check knows nothing of modules, so the pom lists what they hide. */
class ExportsTest {
  @Test
  void theCompatibilityCheckCoversExactlyWhatIsExportedToEveryone() throws IOException {
    List<String> packages = new ArrayList<>();
    List<String> exported = new ArrayList<>();
    for (String folder : Poms.publishedModules()) {
      Path classes = Path.of("..", folder, "target", "classes");
      for (ModuleReference found : ModuleFinder.of(classes).findAll()) {
        ModuleDescriptor module = found.descriptor();
        packages.addAll(module.packages());
        module.exports().stream()
            .filter(export -> !export.isQualified())
            .forEach(export -> exported.add(export.source()));
      }
    }
    List<String> excludes = Poms.values(".", "exclude");
    assertThat(packages)
        .filteredOn(name -> excludes.stream().noneMatch(e -> (name + ".").startsWith(e + ".")))
        .contains("dev.warpjar")
        .containsExactlyInAnyOrderElementsOf(exported);
  }
}
