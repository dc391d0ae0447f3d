package dev.warpjar.compiler;

import dev.warpjar.compiler.codegen.Bindings;
import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The build of one folder of CUDA sources: set it up, then {@link #compile}, {@link #lock} or
 * {@link #check}. Each of those throws a {@link BuildException} for any fault of the sources, the
 * settings, the toolkit or the disk. None looks for a GPU. A build is not safe to share between
 * threads.
 */
public final class KernelBuild {
  final Path source;
  final Path work;
  final Map<String, AreaSettings> areas = new TreeMap<>();
  final List<Path> includeDirectories = new ArrayList<>();
  final List<Path> libraries = new ArrayList<>();
  AreaSettings settings = AreaSettings.DEFAULT;
  List<String> includes = List.of();
  List<String> excludes = List.of();
  Path lockDirectory;
  boolean lockCubins = true;
  int bindings = 1;
  Path project;
  Optional<Path> toolkit = Optional.empty();
  Optional<Path> hostCompiler = Optional.empty();
  Map<String, String> environment = System.getenv();
  BuildLog log = BuildLog.SILENT;

  private KernelBuild(Path source, Path work) {
    this.source = source.toAbsolutePath().normalize();
    this.work = work.toAbsolutePath().normalize();
    this.project = this.source;
    this.lockDirectory = this.source.resolveSibling(this.source.getFileName() + "-lock");
  }

  /**
   * Starts a build.
   *
   * @param sourceDirectory holds the areas; if it is missing there are none
   * @param workDirectory where this build, and no other, keeps what spares the next one work
   */
  public static KernelBuild of(Path sourceDirectory, Path workDirectory) {
    return new KernelBuild(sourceDirectory, workDirectory);
  }

  /** Sets how all areas are compiled. */
  public KernelBuild settings(AreaSettings all) {
    settings = all;
    return this;
  }

  /**
   * Adds settings for one area, named by its path without extension, such as {@code image/blur}.
   * They {@linkplain AreaSettings#refinedBy refine} the common ones. The build fails if it has no
   * such area.
   */
  public KernelBuild area(String name, AreaSettings own) {
    areas.merge(name, own, AreaSettings::refinedBy);
    return this;
  }

  /**
   * Takes only the files that match an include, if there is any, and no exclude. Both are globs on
   * the path below the source folder, such as {@code image/*.cu}.
   */
  public KernelBuild select(List<String> includeGlobs, List<String> excludeGlobs) {
    includes = List.copyOf(includeGlobs);
    excludes = List.copyOf(excludeGlobs);
    return this;
  }

  /** Adds a folder of headers, to be searched after the source folder and earlier ones. */
  public KernelBuild includeDirectory(Path directory) {
    includeDirectories.add(directory);
    return this;
  }

  /** Adds the headers that a jar, or a folder of classes, has in {@code META-INF/cuda/include}. */
  public KernelBuild library(Path jarOrFolder) {
    libraries.add(jarOrFolder);
    return this;
  }

  /** Names the folder that is checked out as a whole, so that its place leaves no trace. */
  public KernelBuild projectDirectory(Path directory) {
    project = directory;
    return this;
  }

  /** Moves the lock from its place beside the sources, where {@code cuda} has {@code cuda-lock}. */
  public KernelBuild lockDirectory(Path directory) {
    lockDirectory = directory;
    return this;
  }

  /** Names the folder that holds {@code bin/nvcc}, in place of the search for one. */
  public KernelBuild toolkit(Path home) {
    toolkit = Optional.of(home);
    return this;
  }

  /** Names the C++ compiler that nvcc preprocesses with: a path, or a name on PATH. */
  public KernelBuild hostCompiler(Path program) {
    hostCompiler = Optional.of(program.getParent() == null ? program : program.toAbsolutePath());
    return this;
  }

  /** Replaces the environment in which the toolkit is looked for. */
  KernelBuild environment(Map<String, String> variables) {
    environment = variables;
    return this;
  }

  /**
   * Sets whether the lock holds cubins, as it does by default. Without them it is text only, and a
   * build assembles them if it finds ptxas.
   */
  public KernelBuild lockCubins(boolean withCubins) {
    lockCubins = withCubins;
    return this;
  }

  /**
   * Chooses the form of the generated classes. 1, the default, keeps all that release 0.1.0
   * generated. 2 types each array of structs, and shares a header's records among the areas.
   *
   * @throws BuildException for any other number
   */
  public KernelBuild bindings(int version) {
    if (version < 1 || version > Bindings.LATEST) {
      throw new BuildException(
          "there are no bindings %s: give 1 or %s, or upgrade Warpjar"
              .formatted(version, Bindings.LATEST));
    }
    bindings = version;
    return this;
  }

  /** Sets where progress and warnings go. */
  public KernelBuild log(BuildLog destination) {
    log = destination;
    return this;
  }

  /**
   * Writes a class and its resources for each area, and removes those of areas that are gone. The
   * two folders may be the same. Nothing is written unless every area compiles.
   */
  public PtxOutput compile(String packageName, Path javaDirectory, Path resourceDirectory) {
    return Session.run(this, s -> s.compile(packageName, javaDirectory, resourceDirectory));
  }

  /** Compiles to PTX alone, for another binding. {@link PtxOutput#write} uses the package. */
  public PtxOutput compilePtx(String packageName) {
    return Session.run(this, session -> session.compilePtx(packageName));
  }

  /** Compiles every area into the lock, from which later builds need no toolkit. */
  public void lock() {
    Session.run(this, session -> session.lock(lockCubins, true));
  }

  /** As {@link #lock}, but leaves alone the areas whose lock is up to date. */
  public void refreshLock() {
    Session.run(this, session -> session.lock(lockCubins, false));
  }

  /** Fails if the lock has stale, edited, missing or stray files. It needs no toolkit. */
  public void check() {
    Session.run(this, Session::check);
  }
}
