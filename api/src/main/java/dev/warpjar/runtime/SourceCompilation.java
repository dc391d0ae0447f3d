package dev.warpjar.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.EmbeddedPtx;
import dev.warpjar.area.KernelArea;
import dev.warpjar.model.CompilationException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.headers.SuppliedHeaders;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.LongCalls;
import dev.warpjar.spi.toolkit.SourceCompiler;
import dev.warpjar.spi.toolkit.SourceCompiler.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Turns source text into an area, through a usable {@link SourceCompiler}. */
public final class SourceCompilation {
  private final SourceCompiler compiler;

  private record CompiledArea(String name, AreaPtx ptx, List<KernelSignature> kernels)
      implements KernelArea {}

  private SourceCompilation(SourceCompiler compiler) {
    this.compiler = compiler;
  }

  public static SourceCompilation find() {
    return among(ServiceLoader.load(SourceCompiler.class, SourceCompiler.class.getClassLoader()));
  }

  static SourceCompilation among(Iterable<SourceCompiler> compilers) {
    String why = "no compiler is on the path; add warpjar-backend-ffm";
    for (SourceCompiler compiler : compilers) {
      Optional<Probe.Missing> obstacle = LongCalls.get(compiler::obstacle);
      if (obstacle.isEmpty()) {
        return new SourceCompilation(compiler);
      }
      why = obstacle.get().reason() + "; " + obstacle.get().remedy();
    }
    throw new WarpjarException("Cannot compile at run time: " + why);
  }

  public PtxTier tierFor(ComputeCapability device) {
    return compiler.targets().stream()
        .filter(target -> target.compareTo(device) <= 0)
        .max(Comparator.naturalOrder())
        .map(PtxTier::of)
        .orElseThrow(
            () ->
                new WarpjarException(
                    "NVRTC %s does not compile for capability %s or older. Install an older one."
                        .formatted(compiler.version(), device)));
  }

  public KernelArea compile(
      String name, String text, Map<String, String> headers, List<String> options, PtxTier tier) {
    // A real target gives a cubin beside the PTX, which spares the driver its JIT compilation.
    List<String> all = new ArrayList<>(options);
    all.add("--gpu-architecture=" + tier);
    Map<String, String> available = new HashMap<>();
    SuppliedHeaders.all()
        .forEach((header, bytes) -> available.put(header, new String(bytes, UTF_8)));
    available.putAll(headers);
    String file = name.endsWith(".cu") ? name : name + ".cu";
    return switch (LongCalls.get(() -> compiler.compile(file, text, available, all))) {
      case Result.Failed failed ->
          throw new CompilationException(
              "NVRTC cannot compile %s for %s. Correct what its log names.".formatted(file, tier),
              failed.log());
      case Result.Compiled compiled -> area(name, tier, compiled);
    };
  }

  private KernelArea area(String name, PtxTier tier, Result.Compiled compiled) {
    if (!compiled.log().isBlank()) {
      Log.warn("NVRTC on " + name + ":\n" + compiled.log().strip());
    }
    KernelArea parsed = KernelArea.ofPtx(name, compiled.ptx());
    EmbeddedPtx ptx = parsed.ptx().iterator().next().ptx();
    if (compiled.cubin().byteSize() > 0) {
      EmbeddedPtx.Cubin cubin = new EmbeddedPtx.Cubin(tier, compiler.version());
      ptx = ptx.withCubin(cubin, compiled.cubin().toArray(JAVA_BYTE));
    }
    return new CompiledArea(name, AreaPtx.EMPTY.with(tier, ptx), parsed.kernels());
  }
}
