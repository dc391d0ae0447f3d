package dev.warpjar.gradle;

import dev.warpjar.compiler.KernelBuild;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.logging.Logger;
import org.gradle.api.provider.Provider;

/**
 * The main or the test kernels of a project, as a task holds them. Gradle stores it in its
 * configuration cache.
 */
final class Kernels {
  final WarpjarExtension settings;
  final boolean areTests;
  final FileCollection libraries;
  final Provider<Directory> work;
  private final File project;

  Kernels(
      WarpjarExtension settings,
      boolean areTests,
      FileCollection libraries,
      Provider<Directory> work,
      File project) {
    this.settings = settings;
    this.areTests = areTests;
    this.libraries = libraries;
    this.work = work;
    this.project = project;
  }

  Path source() {
    return (areTests ? settings.getTestSourceDirectory() : settings.getSourceDirectory())
        .get()
        .getAsFile()
        .toPath();
  }

  Path lock() {
    return source().resolveSibling(source().getFileName() + "-lock");
  }

  /** Lists the folders of headers, in the order of the search. */
  List<Path> includeDirectories() {
    Path main = settings.getSourceDirectory().get().getAsFile().toPath();
    return Stream.concat(
            settings.getIncludeDirectories().getFiles().stream().map(File::toPath),
            Stream.of(main).filter(it -> areTests && Files.isDirectory(it)))
        .toList();
  }

  List<Path> folders() {
    return Stream.concat(Stream.of(source()), includeDirectories().stream()).toList();
  }

  Optional<Path> toolkit() {
    return Optional.ofNullable(settings.getToolkit().getAsFile().getOrNull()).map(File::toPath);
  }

  Map<String, CompileSettings> areas() {
    return areTests ? settings.testAreas : settings.areas;
  }

  List<String> includes() {
    return (areTests ? settings.getTestIncludes() : settings.getIncludes()).get();
  }

  List<String> excludes() {
    return (areTests ? settings.getTestExcludes() : settings.getExcludes()).get();
  }

  KernelBuild build(Logger logger) {
    KernelBuild build =
        KernelBuild.of(source(), work.get().getAsFile().toPath())
            .projectDirectory(project.toPath())
            .settings(settings.settings())
            .select(includes(), excludes())
            .lockCubins(settings.getLockCubins().get())
            .bindings(settings.getBindings().get())
            .log(new GradleLog(logger));
    areas().forEach((name, own) -> build.area(name, own.settings()));
    includeDirectories().forEach(build::includeDirectory);
    libraries.forEach(library -> build.library(library.toPath()));
    toolkit().ifPresent(build::toolkit);
    if (settings.getHostCompiler().isPresent()) {
      Path program = Path.of(settings.getHostCompiler().get());
      build.hostCompiler(program.getParent() == null ? program : project.toPath().resolve(program));
    }
    return build;
  }
}
