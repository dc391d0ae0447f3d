package dev.warpjar.backend.ffm;

import dev.warpjar.backend.common.Companions;
import dev.warpjar.backend.common.LibrarySearch;
import dev.warpjar.backend.common.NvidiaLibrary;
import dev.warpjar.backend.common.ToolkitHeaders;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.SourceCompiler;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Finds NVRTC, again after each failure, and runs it where it has room. */
public final class Nvrtc implements SourceCompiler {
  /**
   * The compiler recurses as deep as its input nests, and overrunning a stack in native code ends
   * the process. Only the pages that it touches are ever backed by memory.
   */
  private static final long STACK_BYTES = 512L << 20;

  private static final Executor ROOMY_THREAD =
      task -> Thread.ofPlatform().name("warpjar-nvrtc").daemon().stackSize(STACK_BYTES).start(task);

  private static final String INSTALL =
      "install NVRTC 12 or 13 (it is in the CUDA toolkit, and is conda's cuda-nvrtc), or name its"
          + " folder in -D"
          + LibrarySearch.PATH_PROPERTY;

  private record Found(Libnvrtc library, List<String> includeFolders) {}

  private volatile @Nullable Found found;

  /** Called by {@link java.util.ServiceLoader}. */
  public Nvrtc() {}

  @Override
  public Optional<Probe.Missing> obstacle() {
    try {
      return found != null ? Optional.empty() : search();
    } catch (IllegalCallerException e) {
      String module = getClass().getModule().isNamed() ? "dev.warpjar.backend.ffm" : "ALL-UNNAMED";
      return missing(
          "the JVM denies native access", "start it with --enable-native-access=" + module);
    }
  }

  private Optional<Probe.Missing> search() {
    LibrarySearch.Loader forGood = Installation.loader(Arena.global());
    LibrarySearch.Result result =
        Installation.searchForTheDriver().find(NvidiaLibrary.NVRTC, forGood);
    if (result.unloadable().isPresent()) {
      return missing(result.unloadable().get() + " exists but cannot be loaded", INSTALL);
    }
    if (result.loaded().isEmpty()) {
      return missing(
          "NVRTC was not found (tried " + String.join(", ", result.tried()) + ")", INSTALL);
    }
    LibrarySearch.Loaded loaded = result.loaded().get();
    List<String> absent = Libnvrtc.absentFrom(loaded.symbols());
    if (!absent.isEmpty()) {
      return missing(loaded.location() + " lacks " + String.join(", ", absent), INSTALL);
    }
    Libnvrtc library = new Libnvrtc(loaded.symbols());
    Companions.loadForNvrtc(loaded.location(), library.version(), forGood);
    found = new Found(library, ToolkitHeaders.folders(loaded.location()));
    return Optional.empty();
  }

  private static Optional<Probe.Missing> missing(String reason, String remedy) {
    return Optional.of(new Probe.Missing(reason, remedy));
  }

  private Found require() {
    Optional<Probe.Missing> obstacle = obstacle();
    Found usable = found;
    if (usable == null) {
      Probe.Missing why = obstacle.orElseThrow();
      throw new WarpjarException("Cannot compile CUDA C++: " + why.reason() + "; " + why.remedy());
    }
    return usable;
  }

  @Override
  public CudaVersion version() {
    return require().library.version();
  }

  @Override
  public List<ComputeCapability> targets() {
    return require().library.targets();
  }

  @Override
  public Result compile(
      String fileName, String source, Map<String, String> headers, List<String> options) {
    Found nvrtc = require();
    List<String> all = new ArrayList<>(options);
    nvrtc.includeFolders.forEach(folder -> all.add("--include-path=" + folder));
    try {
      return CompletableFuture.supplyAsync(
              () -> nvrtc.library.compile(fileName, source, headers, all), ROOMY_THREAD)
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}
