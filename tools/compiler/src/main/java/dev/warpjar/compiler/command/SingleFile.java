package dev.warpjar.compiler.command;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.toolkit.Nvcc;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.headers.SuppliedHeaders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Compiles one source to run it at once. */
public final class SingleFile {
  private SingleFile() {}

  /**
   * Returns PTX, with line information, for the newest plain tier that nvcc knows and the device
   * runs.
   *
   * @throws BuildException if there is no nvcc, or with its messages
   */
  public static String compile(Path file, ComputeCapability device) {
    Toolkit toolkit = Toolkit.find(Optional.empty(), Optional.empty(), System.getenv());
    if (toolkit.nvcc().isEmpty() || toolkit.ptxas().isEmpty()) {
      throw new BuildException(
          "%s must be compiled, but there is no nvcc in %s: install the CUDA toolkit and set CUDA_HOME, or give a .ptx file"
              .formatted(file, toolkit.searched()));
    }
    List<PtxTier> known = toolkit.ptxas().get().targets();
    PtxTier tier =
        known.reversed().stream()
            .filter(each -> each.runsOn(device))
            .findFirst()
            .orElseThrow(
                () ->
                    new BuildException(
                        "this nvcc has no target for a device of capability %s: use an older toolkit"
                            .formatted(device)));
    try {
      return compile(toolkit.nvcc().get(), file.toAbsolutePath(), tier);
    } catch (IOException | UncheckedIOException e) {
      throw new BuildException("cannot compile " + file + ": " + e.getMessage(), e);
    }
  }

  private static String compile(Nvcc nvcc, Path file, PtxTier tier) throws IOException {
    Path folder = file.resolveSibling("");
    Path supplied = Files.createTempDirectory("warpjar");
    try {
      Disk.mirror(supplied, SuppliedHeaders.all());
      SourceRoots roots = new SourceRoots(folder, supplied, List.of(), folder);
      AreaSettings lines = AreaSettings.DEFAULT.withNvccArgs(List.of("-lineinfo", "--x=cu"));
      return nvcc.compile(roots, folder.relativize(file), tier, lines).ptx();
    } finally {
      Disk.list(supplied).forEach(header -> Disk.delete(supplied, header));
      Files.delete(supplied);
    }
  }
}
