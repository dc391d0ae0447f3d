package dev.warpjar.compiler.area;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.debuginfo.DebugInterface;
import dev.warpjar.compiler.debuginfo.Directives;
import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.store.AreaFiles;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.toolkit.Nvcc;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.Sha256;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Turns one area's sources into checked PTX variants and their signatures. */
record AreaCompiler(Toolkit toolkit, SourceRoots roots, BuildLog log) {
  /** The area, and every file that went into it. */
  record Result(AreaFiles files, Set<String> inputs) {}

  /** What ptxas is told that changes no code, or that the PTX already says. */
  private static final Pattern SAME_IN_A_JIT =
      Pattern.compile(
          "--generate-line-info|-lineinfo|-w|-v|--verbose|--?warn.*|-Werror|--?fmad.*|true|false");

  /** The kernels that a host function of CUB or Thrust brings along. */
  private static final Pattern FOR_HOST_CALLS =
      Pattern.compile("_ZN(3cub|6thrust)(?!.*EmptyKernel).*");

  private record Compiled(Variant variant, List<String> inputs, List<String> warnings) {}

  Result compile(AreaSource source, AreaSettings settings) {
    SortedMap<PtxTier, Variant> variants = new TreeMap<>();
    Set<String> inputs = new TreeSet<>(source.files());
    for (String file : source.readyMade()) {
      Variant variant = ReadyMade.read(roots.source(), file);
      if (variants.put(variant.tier(), variant) != null) {
        throw new BuildException(
            "area %s has two files for %s among %s: remove one"
                .formatted(source.name(), variant.tier(), source.readyMade()));
      }
    }
    List<Compiled> compiled =
        source.cuda().map(file -> compileTiers(Path.of(file), settings)).orElse(List.of());
    compiled.stream()
        .flatMap(tier -> tier.warnings().stream())
        .filter(warnings -> !warnings.isEmpty())
        .distinct()
        .forEach(log::warn);
    for (Compiled tier : compiled) {
      variants.putIfAbsent(tier.variant().tier(), tier.variant());
      inputs.addAll(tier.inputs());
    }
    Variant reference =
        compiled.isEmpty() ? variants.firstEntry().getValue() : compiled.getFirst().variant();
    AreaInterface signatures =
        VariantCheck.common(source.name(), reference, List.copyOf(variants.values()), log);
    return new Result(files(source.name(), reference, signatures, variants), inputs);
  }

  private List<Compiled> compileTiers(Path file, AreaSettings settings) {
    String need = roots.source().resolve(file) + " must be compiled";
    Nvcc nvcc = toolkit.nvcc().orElseThrow(() -> toolkit.missing("nvcc", need));
    List<PtxTier> known =
        toolkit.ptxas().orElseThrow(() -> toolkit.missing("ptxas", need)).targets();
    List<PtxTier> tiers = settings.tiers().orElseGet(() -> Tiers.defaults(known));
    for (PtxTier tier : tiers) {
      if (!known.contains(PtxTier.of(tier.capability()))) {
        throw new BuildException(
            "this nvcc does not know %s: choose tiers from %s, or use another toolkit"
                .formatted(tier, known));
      }
    }
    List<String> lost =
        nvcc.ptxasOptions(roots, settings.nvccArgs()).stream()
            .filter(SAME_IN_A_JIT.asMatchPredicate().negate())
            .toList();
    if (!lost.isEmpty()) {
      log.warn(
          "%s: only cubins get %s. A GPU without one compiles the PTX without that: add its cubin, or say it in the source, as with __launch_bounds__"
              .formatted(file, String.join(" ", lost)));
    }
    log.info("Compiling " + SourceRoots.slashed(file) + " for " + Summary.words(tiers));
    return Parallel.map(tiers, tier -> compileTier(nvcc, file, tier, settings));
  }

  private Compiled compileTier(Nvcc nvcc, Path file, PtxTier tier, AreaSettings settings) {
    Nvcc.Output output = nvcc.compile(roots, file, tier, settings);
    try {
      PtxModule module = PtxModule.parse(output.ptx());
      List<KernelSignature> layouts =
          module.kernels().stream().map(PtxFunction::signature).toList();
      Path source = roots.source().resolve(file);
      toolkit.ptxas().orElseThrow().requireSelfContained(source.toString(), output.ptx(), module);
      Directives directives = new Directives(output.inputs(), source, roots);
      String debugPtx = nvcc.describe(roots, file, directives.probes(), tier, settings);
      String tidyPtx = new String(Disk.tidy(output.ptx().getBytes(UTF_8)), UTF_8);
      List<String> warnings =
          new ArrayList<>(List.of(directives.withoutFalseWarnings(output.warnings())));
      if (layouts.stream().anyMatch(kernel -> FOR_HOST_CALLS.matcher(kernel.name()).matches())) {
        warnings.add(file + " calls CUB or Thrust from the host. " + Summary.NO_HOST_CODE);
      }
      AreaInterface signatures =
          DebugInterface.read(debugPtx, module, source, roots, directives, warnings::add);
      return new Compiled(
          new Variant(tier, tidyPtx, module.isa(), layouts, signatures, true),
          output.inputs(),
          warnings);
    } catch (IllegalArgumentException e) {
      throw new BuildException(
          "cannot use nvcc's %s code for %s: %s".formatted(tier, file, e.getMessage()), e);
    }
  }

  private static AreaFiles files(
      String area, Variant reference, AreaInterface signatures, SortedMap<PtxTier, Variant> all) {
    Map<PtxTier, String> texts = new HashMap<>();
    all.forEach((tier, variant) -> texts.put(tier, variant.ptx()));
    Set<PtxTier> distinct = Tiers.distinct(texts);
    List<AreaManifest.Variant> variants = new ArrayList<>();
    Map<String, byte[]> ptx = new HashMap<>();
    for (Variant variant : all.values()) {
      if (distinct.contains(variant.tier())) {
        byte[] text = variant.ptx().getBytes(UTF_8);
        variants.add(
            new AreaManifest.Variant(variant.tier(), variant.isa(), Sha256.of(text), List.of()));
        ptx.put(variants.getLast().ptxFileName(), text);
      }
    }
    List<KernelSignature> kernels =
        signatures.kernels().stream().map(k -> k.describe(reference.layout(k.entry()))).toList();
    return AreaFiles.of(new AreaManifest(area, kernels, variants), signatures, ptx);
  }
}
