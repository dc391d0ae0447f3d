package dev.warpjar.compiler.command;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.toolkit.CachedToolkit;
import dev.warpjar.compiler.toolkit.Nvcc;
import dev.warpjar.compiler.toolkit.Ptxas;
import dev.warpjar.compiler.toolkit.PtxasReport;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.headers.SuppliedHeaders;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.manifest.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compiles one source to run it at once. */
public final class SingleFile {
  private SingleFile() {}

  /**
   * Returns the files of an area, by name. Its PTX has line information, and is for the newest
   * plain tier that nvcc knows and the device runs. On request it has a cubin, if that tier is the
   * device's own.
   *
   * @throws BuildException if there is no nvcc, or with its messages
   */
  public static Map<String, byte[]> compile(
      Path file, ComputeCapability device, boolean assembles) {
    Toolkit toolkit = Toolkit.find(Optional.empty(), Optional.empty(), System.getenv());
    if (toolkit.nvcc().isEmpty() || toolkit.ptxas().isEmpty()) {
      throw new BuildException(
          "%s must be compiled, but there is no nvcc in %s: %s. Or give a .ptx file"
              .formatted(file, toolkit.searched(), CachedToolkit.remedy()));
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
      String ptx = compile(toolkit.nvcc().get(), file.toAbsolutePath(), tier);
      return area(
          String.valueOf(file.getFileName()),
          ptx,
          toolkit.ptxas().filter(_ -> assembles && tier.capability().equals(device)));
    } catch (IOException | UncheckedIOException e) {
      throw new BuildException("cannot compile " + file + ": " + e.getMessage(), e);
    }
  }

  private static Map<String, byte[]> area(String name, String text, Optional<Ptxas> assembler) {
    byte[] ptx = text.getBytes(StandardCharsets.US_ASCII);
    PtxSummary summary = PtxSummary.parse(text);
    PtxTier tier = summary.target();
    Optional<Ptxas.Output> output =
        assembler.map(ptxas -> ptxas.assemble(name, ptx, tier, List.of("-lineinfo")));
    var cubins =
        output
            .map(
                made ->
                    new AreaManifest.Cubin(
                        tier, assembler.get().release(), Sha256.of(made.cubin())))
            .stream()
            .toList();
    var variant = new AreaManifest.Variant(tier, summary.isa(), Sha256.of(ptx), cubins);
    String manifest =
        ManifestText.write(new AreaManifest("source", summary.kernels(), List.of(variant)));
    Map<String, byte[]> files = new HashMap<>();
    files.put(AreaManifest.FILE_NAME, manifest.getBytes(StandardCharsets.UTF_8));
    files.put(variant.ptxFileName(), ptx);
    output.ifPresent(
        made -> {
          files.put(variant.fileName(cubins.getFirst()), made.cubin());
          files.put(AreaUsage.FILE_NAME, PtxasReport.usage(made.log(), tier).toBytes());
        });
    return files;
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
