package dev.warpjar.compiler.toolkit;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The toolkit in the user's cache. It is made beside its place and moved there, so it is whole or
 * absent.
 */
public final class CachedToolkit {
  private static final String NVCC = "13.0.88";
  private static final List<String> PACKAGES =
      List.of("cuda-nvcc-impl=" + NVCC, "cuda-version=13.0", "gxx=14");
  private static final int LINES_OF_A_FAILURE = 15;

  private final Map<String, String> environment;
  private final Path home;
  private final Path partial;

  private CachedToolkit(Map<String, String> environment, Path cache) {
    this.environment = environment;
    this.home = cache.toAbsolutePath().resolve("warpjar").resolve("toolkit-" + NVCC);
    this.partial = home.resolveSibling("partial-toolkit");
  }

  /** Returns it, installed or not, if the environment names a cache or a home folder. */
  static Optional<CachedToolkit> of(Map<String, String> environment) {
    Function<String, Optional<Path>> folder =
        name ->
            Optional.ofNullable(environment.get(name)).filter(it -> !it.isEmpty()).map(Path::of);
    return folder
        .apply("XDG_CACHE_HOME")
        .or(() -> folder.apply("HOME").map(it -> it.resolve(".cache")))
        .map(cache -> new CachedToolkit(environment, cache));
  }

  Path home() {
    return home;
  }

  /** Says how to get nvcc on a system, as {@code os.name} and {@code os.arch} name it. */
  static String remedy(String system, String processor) {
    if (isServed(system, processor)) {
      return "run warpjar toolkit install (mvn warpjar:toolkitInstall, gradle warpjarToolkitInstall), or set CUDA_HOME";
    }
    return "warpjar toolkit install serves only Linux on x86-64 and Arm. "
        + (system.startsWith("Windows")
            ? "Run it in WSL, or install NVIDIA's toolkit and Visual Studio"
            : "NVIDIA has no nvcc for "
                + system
                + " on "
                + processor
                + ". Locked kernels build here, and their tests run on the fake. Lock changed kernels in a Linux container or in CI");
  }

  /** Says how to get nvcc here. */
  public static String remedy() {
    return remedy(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  private static boolean isServed(String system, String processor) {
    return system.equals("Linux") && List.of("amd64", "aarch64").contains(processor);
  }

  /** Installs it unless it is there, and returns its folder. */
  public static Path install(Map<String, String> environment, BuildLog log) {
    if (!isServed(System.getProperty("os.name"), System.getProperty("os.arch"))) {
      throw new BuildException(remedy());
    }
    CachedToolkit toolkit =
        of(environment)
            .orElseThrow(
                () ->
                    new BuildException(
                        "there is no cache to install in: set HOME or XDG_CACHE_HOME"));
    try {
      Files.createDirectories(toolkit.home.resolveSibling(""));
      try (FileChannel file =
              FileChannel.open(
                  toolkit.home.resolveSibling("installing"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          FileLock _ = file.lock()) {
        if (Toolkit.find(Optional.of(toolkit.home), Optional.empty(), environment)
            .nvcc()
            .isEmpty()) {
          toolkit.make(log);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new BuildException(
          "cannot install in %s (%s): check its permissions and the free space, or set XDG_CACHE_HOME"
              .formatted(toolkit.home, e),
          e);
    }
    log.info(
        "nvcc "
            + NVCC
            + " is installed. Builds find it unless CUDA_HOME, CUDA_PATH or CONDA_PREFIX holds another.");
    return toolkit.home;
  }

  private void make(BuildLog log) throws IOException {
    Path manager = packageManager();
    log.info(
        "Installing nvcc %s and GCC 14 from conda-forge with %s. They take 1.3 GB, and NVIDIA's licence for CUDA applies."
            .formatted(NVCC, manager));
    List<String> command =
        new ArrayList<>(
            List.of(
                manager.toString(),
                "create",
                "--yes",
                "--quiet",
                "--prefix",
                partial.toString(),
                "--override-channels",
                "--channel",
                "conda-forge"));
    command.addAll(PACKAGES);
    Thread atExit = new Thread(this::abandon);
    Runtime.getRuntime().addShutdownHook(atExit);
    try {
      delete(partial);
      Processes.Result result =
          Processes.withScratch(scratch -> Processes.run(command, scratch, scratch));
      if (!result.succeeded()) {
        List<String> lines = result.output().lines().toList();
        throw new BuildException(
            "%s could not install the toolkit: check the network, the proxy and the free space, and try again\n%s"
                .formatted(
                    manager,
                    String.join(
                        "\n",
                        lines.subList(
                            Math.max(0, lines.size() - LINES_OF_A_FAILURE), lines.size()))));
      }
      String _ =
          Toolkit.find(Optional.of(partial), Optional.empty(), environment)
              .nvcc()
              .orElseThrow(
                  () ->
                      new BuildException(manager + " installed no nvcc: update it, and try again"))
              .describeHostCompiler();
      delete(home);
      Files.move(partial, home, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
        delete(partial);
      } catch (IllegalStateException _) {
        // The JVM is ending, and the hook cleans up.
      }
    }
  }

  /** A shell's conda is a function, and these variables name the program behind it. */
  private Path packageManager() {
    Stream<Path> onPath =
        Stream.of("micromamba", "mamba", "conda")
            .flatMap(name -> Toolkit.firstIn(Toolkit.onPath(environment), name).stream());
    Stream<Path> named =
        Stream.of("MAMBA_EXE", "CONDA_EXE")
            .map(name -> Path.of(environment.getOrDefault(name, "")))
            .filter(Files::isRegularFile);
    return Stream.concat(onPath, named)
        .findFirst()
        .orElseThrow(
            () ->
                new BuildException(
                    "the toolkit comes through micromamba, mamba or conda, and none is on PATH: install micromamba, which is one file (https://mamba.readthedocs.io)"));
  }

  private void abandon() {
    List<ProcessHandle> installers = ProcessHandle.current().descendants().toList();
    installers.forEach(ProcessHandle::destroyForcibly);
    ProcessHandle.current().children().forEach(child -> child.onExit().join());
    try {
      delete(partial);
    } catch (IOException | UncheckedIOException _) {
      // No build looks there, and the next install deletes it.
    }
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.toList().reversed()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
