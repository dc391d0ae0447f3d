package dev.warpjar.maven;

import dev.warpjar.compiler.KernelBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.model.Resource;
import org.apache.maven.plugins.annotations.Parameter;

/** What the goals that generate classes share. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class GeneratingMojo extends KernelMojo {
  /** The package of the generated classes. */
  @Parameter(required = true)
  String packageName;

  /** Brings the lock up to date first, so that a reactor locks and builds in one command. */
  @Parameter(property = "warpjar.lock")
  boolean refreshLock;

  void generate(Goals goals, boolean test, Path java, Path resources, String classes)
      throws IOException {
    KernelBuild build = test ? goals.testBuild() : goals.mainBuild();
    if (refreshLock) {
      build.refreshLock();
    }
    build.compile(packageName, java, resources);
    removeOldCopies(resources, Path.of(classes));
  }

  /** Maven copies resources to the classes, but never takes one away. */
  private void removeOldCopies(Path resources, Path classes) throws IOException {
    if (!Files.isDirectory(classes)) {
      return;
    }
    List<Path> copies;
    try (Stream<Path> files = Files.walk(classes)) {
      copies =
          files
              .map(classes::relativize)
              .filter(GeneratingMojo::isOfAnArea)
              .sorted(Comparator.reverseOrder())
              .toList();
    }
    // The resources of all executions lie side by side.
    List<Path> origins = List.of();
    Path all = resources.resolveSibling("");
    if (Files.isDirectory(all)) {
      try (Stream<Path> folders = Files.list(all)) {
        origins = folders.toList();
      }
    }
    for (Path copy : copies) {
      if (origins.stream().noneMatch(origin -> Files.exists(origin.resolve(copy)))) {
        Files.delete(classes.resolve(copy));
      }
    }
  }

  private static boolean isOfAnArea(Path path) {
    return path.toString().matches(".*\\.warpjar-area([/\\\\].*)?");
  }

  static Resource resource(Path folder) {
    Resource resource = new Resource();
    resource.setDirectory(folder.toString());
    return resource;
  }
}
