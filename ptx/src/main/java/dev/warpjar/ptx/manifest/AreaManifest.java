package dev.warpjar.ptx.manifest;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.List;

/**
 * What one area ships. {@link ManifestText} gives its stored form.
 *
 * <p>An area's files share one folder, and their names follow from their targets, so a manifest
 * holds no paths.
 */
public record AreaManifest(String name, List<KernelSignature> kernels, List<Variant> variants) {
  /** The manifest's own name in the area's folder. */
  public static final String FILE_NAME = "manifest.txt";

  /** Ends the name of an area's folder, and keeps it from being a Java package. */
  public static final String FOLDER_SUFFIX = ".warpjar-area";

  /** One PTX file and the cubins assembled from it. */
  public record Variant(PtxTier tier, PtxVersion isa, String sha256, List<Cubin> cubins) {
    public Variant {
      cubins = List.copyOf(cubins);
    }

    public String ptxFileName() {
      return tier + ".ptx";
    }

    public String fileName(Cubin cubin) {
      return tier + "." + cubin.target() + ".cubin";
    }
  }

  /** Machine code for one target, and the toolkit that assembled it. */
  public record Cubin(PtxTier target, CudaVersion toolkit, String sha256) {}

  public AreaManifest {
    kernels = List.copyOf(kernels);
    variants = List.copyOf(variants);
  }
}
