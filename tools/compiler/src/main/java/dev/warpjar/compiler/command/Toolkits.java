package dev.warpjar.compiler.command;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.toolkit.CachedToolkit;
import dev.warpjar.compiler.toolkit.Nvcc;
import dev.warpjar.compiler.toolkit.Ptxas;
import dev.warpjar.compiler.toolkit.Toolkit;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the command line and the plugins do with a toolkit, apart from building. */
public final class Toolkits {
  private Toolkits() {}

  /**
   * The toolkit that a build would use.
   *
   * @param fault why kernels cannot be compiled, with the remedy, or null if they can
   */
  public record Found(
      @Nullable String nvcc,
      @Nullable String version,
      @Nullable String hostCompiler,
      @Nullable String fault) {}

  /** Installs the pinned toolkit in the user's cache unless it is there, and returns its folder. */
  public static Path install(BuildLog log) {
    return CachedToolkit.install(System.getenv(), log);
  }

  /** Finds nvcc, and tries it with its host compiler. */
  public static Found examine() {
    Toolkit toolkit = Toolkit.find(Optional.empty(), Optional.empty(), System.getenv());
    if (toolkit.nvcc().isEmpty()) {
      return new Found(
          null,
          null,
          null,
          "there is no nvcc in %s: %s".formatted(toolkit.searched(), CachedToolkit.remedy()));
    }
    Nvcc nvcc = toolkit.nvcc().get();
    String version = null;
    try {
      version = nvcc.release();
      return new Found(nvcc.program().toString(), version, nvcc.describeHostCompiler(), null);
    } catch (BuildException | UncheckedIOException e) {
      return new Found(nvcc.program().toString(), version, null, e.getMessage());
    }
  }

  /** Returns what of a toolkit affects its output, but not its place, for a build's cache. */
  public static List<String> identity(Optional<Path> home) {
    Toolkit toolkit = Toolkit.find(home, Optional.empty(), System.getenv());
    return Stream.concat(
            toolkit.nvcc().stream().flatMap(nvcc -> nvcc.identity().stream().skip(1)),
            toolkit.ptxas().map(Ptxas::versionText).stream())
        .toList();
  }
}
