package dev.warpjar.compiler.area;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.List;

/**
 * An area's code for one tier.
 *
 * @param layouts the kernels as the PTX declares them
 * @param fromCuda whether {@code signatures} has C++'s types, rather than PTX's
 */
record Variant(
    PtxTier tier,
    String ptx,
    PtxVersion isa,
    List<KernelSignature> layouts,
    AreaInterface signatures,
    boolean fromCuda) {

  KernelSignature layout(String entry) {
    return layouts.stream().filter(layout -> layout.name().equals(entry)).findFirst().orElseThrow();
  }
}
