package dev.warpjar.compiler.toolkit;

import dev.warpjar.compiler.model.BuildException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The CUDA programs that this machine has. Finding them starts nothing. */
public final class Toolkit {
  private static final String EXECUTABLE_SUFFIX = File.separatorChar == '/' ? "" : ".exe";

  private final Optional<Nvcc> nvcc;
  private final Optional<Ptxas> ptxas;
  private final String searched;

  private Toolkit(
      List<Path> folders, String searched, Optional<Path> host, Map<String, String> environment) {
    this.searched = searched;
    Optional<Path> compiler = firstIn(folders, "nvcc");
    nvcc = compiler.map(program -> new Nvcc(program, host, environment));
    // The assembler beside the compiler is the one that knows its PTX.
    ptxas =
        compiler
            .flatMap(program -> firstIn(List.of(program.resolveSibling("")), "ptxas"))
            .or(() -> firstIn(folders, "ptxas"))
            .map(Ptxas::new);
  }

  /**
   * Looks in {@code home} alone if it is given. Else in CUDA_HOME, CUDA_PATH, CONDA_PREFIX, the
   * cache and PATH, in turn.
   */
  public static Toolkit find(
      Optional<Path> home, Optional<Path> hostCompiler, Map<String, String> environment) {
    if (home.isPresent()) {
      Path bin = home.get().toAbsolutePath().resolve("bin");
      return new Toolkit(List.of(bin), bin.toString(), hostCompiler, environment);
    }
    List<Path> folders = new ArrayList<>();
    List<String> places = new ArrayList<>();
    for (String variable : List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")) {
      String value = environment.getOrDefault(variable, "");
      places.add(variable + " (" + (value.isEmpty() ? "not set" : value) + ")");
      if (!value.isEmpty()) {
        folders.add(Path.of(value, "bin"));
      }
    }
    CachedToolkit.of(environment).ifPresent(cached -> folders.add(cached.home().resolve("bin")));
    folders.addAll(onPath(environment));
    return new Toolkit(
        folders, String.join(", ", places) + ", the cache or PATH", hostCompiler, environment);
  }

  static List<Path> onPath(Map<String, String> environment) {
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder.replace("\"", "")))
        .toList();
  }

  static Optional<Path> firstIn(List<Path> folders, String program) {
    return folders.stream()
        .map(folder -> folder.toAbsolutePath().resolve(program + EXECUTABLE_SUFFIX))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  public Optional<Nvcc> nvcc() {
    return nvcc;
  }

  public Optional<Ptxas> ptxas() {
    return ptxas;
  }

  /** Lists the places that were searched. */
  public String searched() {
    return searched;
  }

  /** Explains that a program is needed for something, and is not here. */
  public BuildException missing(String program, String need) {
    return new BuildException(
        "%s, but there is no %s in %s: %s. Or lock the kernels on a machine that has it"
            .formatted(need, program, searched, CachedToolkit.remedy()));
  }
}
