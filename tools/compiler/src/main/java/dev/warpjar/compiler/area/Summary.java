package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaManifest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells people what an area ships and where it runs. */
public final class Summary {
  static final String NO_HOST_CODE =
      "Java cannot call host code: warpjar-algorithms has sort, scan and select";

  private Summary() {}

  public static void report(AreaManifest area, BuildLog log) {
    List<PtxTier> tiers = area.variants().stream().map(AreaManifest.Variant::tier).toList();
    List<PtxTier> cubins = cubins(area).stream().map(AreaManifest.Cubin::target).sorted().toList();
    log.info(
        "%s: PTX for %s; %s; needs at least %s"
            .formatted(
                area.name(),
                words(tiers),
                cubins.isEmpty() ? "no cubins" : "cubins for " + words(cubins),
                minimumDriver(area)));
    if (tiers.stream().noneMatch(tier -> tier.suffix() == PtxTier.Suffix.PLAIN)) {
      log.warn(
          "%s ships no portable PTX, so it will not run on later GPUs: add a tier without a suffix, such as %s"
              .formatted(area.name(), PtxTier.of(tiers.getFirst().capability())));
    }
    if (area.kernels().isEmpty()) {
      log.warn(
          area.name()
              + " has no kernels: instantiate its templates, or make it a header or exclude it. "
              + NO_HOST_CODE);
    }
  }

  /** Names the oldest driver that loads the area on every GPU that it has code for. */
  public static String minimumDriver(AreaManifest area) {
    CudaVersion jit =
        area.variants().stream()
            .map(variant -> variant.isa().introducedIn())
            .max(Comparator.naturalOrder())
            .orElseThrow(() -> new IllegalArgumentException("the area has no PTX"));
    String forPtx = jit.minor() == 0 ? jit.minimumDriver() : "a driver for CUDA " + jit;
    Optional<String> forCubins =
        cubins(area).stream()
            .map(AreaManifest.Cubin::toolkit)
            .max(Comparator.naturalOrder())
            .map(CudaVersion::minimumDriver)
            .filter(driver -> !driver.equals(forPtx));
    return forCubins.map(d -> d + " for its cubins, or " + forPtx + " for its PTX").orElse(forPtx);
  }

  private static List<AreaManifest.Cubin> cubins(AreaManifest area) {
    return area.variants().stream().flatMap(variant -> variant.cubins().stream()).toList();
  }

  public static String words(List<PtxTier> tiers) {
    return tiers.stream().map(PtxTier::toString).collect(Collectors.joining(" "));
  }
}
