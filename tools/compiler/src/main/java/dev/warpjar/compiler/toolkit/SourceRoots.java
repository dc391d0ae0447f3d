package dev.warpjar.compiler.toolkit;

import dev.warpjar.compiler.model.BuildException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The folders that hold a project's own sources and headers. It names their files the same way on
 * every machine: {@code source/blur.cu}, {@code include-1/tile.cuh} in the first include folder, or
 * {@code supplied/warpjar/grid.cuh} among the headers of Warpjar and of libraries.
 */
public final class SourceRoots {
  private final List<Path> roots = new ArrayList<>();
  private final Path project;

  /** Include folders within {@code project} move with it, so nvcc gets them as relative paths. */
  public SourceRoots(Path source, Path supplied, List<Path> includes, Path project) {
    this.project = real(project);
    roots.add(real(source));
    for (Path include : includes) {
      if (!Files.isDirectory(include)) {
        throw new BuildException(
            "the include folder " + include + " does not exist: create it or correct the setting");
      }
      roots.add(real(include));
    }
    roots.add(real(supplied));
  }

  private static Path real(Path path) {
    try {
      return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath().normalize();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path source() {
    return roots.getFirst();
  }

  /** The spelling matters, because {@code assert} puts it into the code. */
  List<Path> includesForNvcc() {
    Path beside = source().resolve("..").normalize();
    return roots.stream()
        .map(r -> r.startsWith(project) || r.startsWith(beside) ? source().relativize(r) : r)
        .map(r -> r.toString().isEmpty() ? Path.of(".") : r)
        .toList();
  }

  /** Names a file as nvcc reported it, unless it is the toolkit's or the system's. */
  public Optional<String> portableName(String reported) {
    Path given = Path.of(reported);
    Path file = source().resolve(given).normalize();
    // The supplied headers come first, since the work folder may lie within the others.
    if (file.startsWith(roots.getLast())) {
      return Optional.of(name(roots.size() - 1, file));
    }
    for (int i = 0; i < roots.size(); i++) {
      if (file.startsWith(roots.get(i))) {
        return Optional.of(name(i, file));
      }
    }
    // What is left of the project's was reached by #include "../x.h".
    return !given.isAbsolute() || given.startsWith(source())
        ? Optional.of(name(0, file))
        : Optional.empty();
  }

  public Optional<Path> projectFile(String reported) {
    return portableName(reported).flatMap(this::resolve).filter(Files::isRegularFile);
  }

  /** Tells a file of the project, or of a folder beside the sources, from a library's. */
  public boolean isAuthors(Path file) {
    return !file.startsWith(roots.getLast())
        && (file.startsWith(project) || file.startsWith(source().resolve("..").normalize()));
  }

  private String name(int root, Path file) {
    return label(root) + "/" + slashed(roots.get(root).relativize(file));
  }

  private String label(int root) {
    return root == 0 ? "source" : root == roots.size() - 1 ? "supplied" : "include-" + root;
  }

  public static boolean isPortable(String name) {
    return name.startsWith("source/")
        || name.startsWith("supplied/")
        || name.startsWith("include-");
  }

  public List<String> includesAsSpelled() {
    return includesForNvcc().stream().map(SourceRoots::slashed).toList();
  }

  /** Takes the project's place out of a setting. */
  public String withoutProject(String setting) {
    return setting.replace(project + File.separator, "${project}/");
  }

  public static String slashed(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  /** Finds the file of a portable name, or of an absolute path. Empty if its root is gone. */
  public Optional<Path> resolve(String name) {
    for (int i = 0; i < roots.size(); i++) {
      if (name.startsWith(label(i) + "/")) {
        return Optional.of(roots.get(i).resolve(name.substring(label(i).length() + 1)).normalize());
      }
    }
    return Optional.of(Path.of(name)).filter(Path::isAbsolute);
  }

  /** Lists the places where a new file would hide this one, being searched before it. */
  public List<String> hidingPlaces(String portableName) {
    List<String> places = new ArrayList<>();
    String withinRoot = portableName.substring(portableName.indexOf('/'));
    for (int i = 0; i < roots.size() && !portableName.startsWith(label(i) + "/"); i++) {
      places.add(label(i) + withinRoot);
    }
    return places;
  }
}
