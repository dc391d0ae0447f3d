package dev.warpjar.runtime.launch;

import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.EmbeddedPtx;
import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.DriverCaps;
import java.util.Optional;

/** Fits an area's own choice of variant to what one backend and driver can load. */
final class RequestChoice {
  private static final int JIT_COMPILER_NOT_FOUND = 221;
  private static final int JIT_COMPILATION_DISABLED = 223;

  private final DriverCaps caps;
  private final CudaVersion driver;
  private final boolean acceptsCubins;
  private final Optional<PtxTier> limit;

  RequestChoice(Context context, Optional<PtxTier> limit, boolean forcesJit) {
    this.caps = context.caps;
    this.driver = context.driver.version();
    this.acceptsCubins = !forcesJit && context.driver.acceptsCubins();
    this.limit = limit;
  }

  <K extends KernelArea> ModuleRequest<K> choose(K area) {
    AreaPtx ptx = area.ptx();
    ModuleRequest<K> best =
        (limit.isPresent()
                ? ptx.driverRequest(area, limit.get(), caps.capability())
                : ptx.driverRequest(area, caps.capability()))
            .orElseThrow(() -> nothingRuns(area));
    AreaPtx.Variant variant = ptx.select(best.tier()).orElseThrow();
    if (!acceptsCubins) {
      return ModuleRequest.ofPtx(area, variant);
    }
    if (best.cubin().isEmpty() && isTooNew(variant.ptx())) {
      return compatibleCubin(area, best.tier()).orElse(best);
    }
    return best;
  }

  /** Returns what ptxas said of the cubin that a GPU like this device would load for a request. */
  AreaUsage usageOf(ModuleRequest<?> request) {
    return request
        .area()
        .ptx()
        .driverRequest(request.area(), request.tier(), caps.capability())
        .flatMap(
            onGpu ->
                onGpu.cubin().map(cubin -> ((AreaUsage.Source) onGpu).usage().of(cubin.target())))
        .orElse(AreaUsage.NONE);
  }

  private boolean isTooNew(EmbeddedPtx ptx) {
    return ptx.isa().introducedIn().compareTo(driver) > 0;
  }

  private <K extends KernelArea> Optional<ModuleRequest<K>> compatibleCubin(K area, PtxTier best) {
    ModuleRequest<K> found = null;
    for (AreaPtx.Variant variant : area.ptx()) {
      if (variant.tier().compareTo(best) <= 0 && variant.tier().runsOn(caps.capability())) {
        for (EmbeddedPtx.Cubin cubin : variant.ptx().cubins()) {
          if (loads(cubin)) {
            found = ModuleRequest.ofCubin(area, variant, cubin); // Both loops ascend.
          }
        }
      }
    }
    return Optional.ofNullable(found);
  }

  private boolean loads(EmbeddedPtx.Cubin cubin) {
    ComputeCapability device = caps.capability();
    boolean runs =
        caps.integrated() ? cubin.target().capability().equals(device) : cubin.runsOn(device);
    return runs && cubin.toolkit().major() <= driver.major();
  }

  /** Says what to do about a request that the driver has refused. */
  String remedy(ModuleRequest<?> request, int code) {
    if (code == JIT_COMPILER_NOT_FOUND) {
      return "The driver cannot find libnvidia-ptxjitcompiler: install it beside libcuda, or"
          + " build a cubin for this GPU.";
    }
    if (code == JIT_COMPILATION_DISABLED) {
      return "Unset CUDA_DISABLE_PTX_JIT, or build a cubin for this GPU.";
    }
    String have = "The driver supports CUDA " + driver;
    if (request.cubin().isPresent()) {
      CudaVersion toolkit = request.cubin().get().toolkit();
      return toolkit.major() > driver.major()
          ? "%s, and the cubin is from CUDA %s: install %s or later, or build with an older toolkit."
              .formatted(have, toolkit, toolkit.minimumDriver())
          : "Build the area again, and check the driver with nvidia-smi.";
    }
    EmbeddedPtx ptx = request.area().ptx().embedded(request.tier()).orElseThrow();
    return isTooNew(ptx)
        ? "%s, and PTX ISA %s needs %s: update the driver, or build with an older toolkit."
            .formatted(have, ptx.isa(), ptx.isa().introducedIn())
        : "Correct the PTX as the log says.";
  }

  private WarpjarException nothingRuns(KernelArea area) {
    StringBuilder text =
        new StringBuilder(
            "Area %s has no variant for %s. Build it for %s or an older plain tier%s."
                .formatted(
                    area.name(),
                    caps,
                    PtxTier.of(caps.capability()),
                    limit.isPresent() ? ", or raise the tier limit" : ""));
    for (PtxTier tier : area.ptx().tiers()) {
      text.append("\n  ").append(tier).append(' ').append(obstacle(tier));
    }
    return new WarpjarException(text.toString());
  }

  private String obstacle(PtxTier tier) {
    if (tier.runsOn(caps.capability())) {
      return "is above the tier limit " + limit.orElseThrow();
    }
    ComputeCapability own = tier.capability();
    return switch (tier.suffix()) {
      case PLAIN -> "needs capability " + own + " or above";
      case FAMILY -> "needs capability " + own + " or a later " + own.major() + ".x";
      case ARCHITECTURE -> "needs exactly capability " + own;
    };
  }
}
