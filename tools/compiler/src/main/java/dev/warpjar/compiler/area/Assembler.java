package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.store.AreaFiles;
import dev.warpjar.compiler.toolkit.Ptxas;
import dev.warpjar.compiler.toolkit.PtxasReport;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxTier.Suffix;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.ptx.manifest.Sha256;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** Gives each GPU a cubin of the variant that it will choose. */
record Assembler(Ptxas ptxas, List<String> options, BuildLog log) {
  AreaFiles withCubins(AreaFiles area, AreaSettings settings) {
    AreaManifest manifest = area.manifest();
    List<PtxTier> tiers = manifest.variants().stream().map(AreaManifest.Variant::tier).toList();
    for (PtxTier asked : settings.cubins().orElse(List.of())) {
      if (Tiers.best(tiers, asked.capability()).isEmpty()) {
        throw new BuildException(
            "area %s has no tier that runs on %s, only %s: add a tier, or drop that cubin"
                .formatted(manifest.name(), asked, Summary.words(tiers)));
      }
    }

    Map<String, byte[]> files = new HashMap<>();
    List<AreaUsage> usages = new ArrayList<>();
    List<AreaManifest.Variant> variants = new ArrayList<>();
    for (AreaManifest.Variant variant : manifest.variants()) {
      String what = manifest.name() + "." + variant.ptxFileName();
      byte[] ptx = area.content(variant.ptxFileName());
      List<PtxTier> targets =
          canRead(variant, what) ? targets(variant.tier(), tiers, settings) : List.of();
      List<Ptxas.Output> outputs =
          Parallel.map(targets, target -> ptxas.assemble(what, ptx, target, options));
      List<AreaManifest.Cubin> cubins = new ArrayList<>();
      for (int i = 0; i < targets.size(); i++) {
        byte[] code = outputs.get(i).cubin();
        cubins.add(new AreaManifest.Cubin(targets.get(i), ptxas.release(), Sha256.of(code)));
        files.put(variant.fileName(cubins.getLast()), code);
        usages.add(PtxasReport.usage(outputs.get(i).log(), targets.get(i)));
      }
      outputs.stream()
          .flatMap(output -> output.log().lines())
          .filter(line -> line.matches("ptxas.* warning\\s*:.*"))
          .distinct()
          .forEach(line -> log.warn(what + ": " + line));
      variants.add(
          new AreaManifest.Variant(variant.tier(), variant.isa(), variant.sha256(), cubins));
    }
    if (!files.isEmpty()) {
      var all =
          new AreaUsage(
              usages.stream().flatMap(usage -> usage.kernels().stream()).toList(),
              usages.stream().flatMap(usage -> usage.frames().stream()).toList());
      files.put(AreaUsage.FILE_NAME, all.toBytes());
    }
    return area.with(new AreaManifest(manifest.name(), manifest.kernels(), variants), files);
  }

  private boolean canRead(AreaManifest.Variant variant, String what) {
    boolean newer = variant.isa().introducedIn().compareTo(ptxas.release()) > 0;
    if (newer) {
      log.warn(
          "%s ships without cubins: ptxas %s cannot read PTX %s. Install CUDA %s to get them."
              .formatted(what, ptxas.release(), variant.isa(), variant.isa().introducedIn()));
    }
    return !newer;
  }

  private List<PtxTier> targets(PtxTier variant, List<PtxTier> tiers, AreaSettings settings) {
    SortedSet<PtxTier> targets = new TreeSet<>();
    for (PtxTier gpu : settings.cubins().orElseGet(ptxas::targets)) {
      if (Tiers.best(tiers, gpu.capability()).equals(Optional.of(variant))) {
        // ptxas wants a target at least as specific as the PTX's.
        Suffix suffix =
            gpu.suffix().compareTo(variant.suffix()) > 0 ? gpu.suffix() : variant.suffix();
        targets.add(new PtxTier(gpu.capability(), suffix));
      }
    }

    return List.copyOf(targets);
  }
}
