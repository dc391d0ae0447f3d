package dev.warpjar.ptx;

import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import java.util.List;

/**
 * What PTX text needs and what it offers.
 *
 * @param isa its {@code .version}
 * @param target its {@code .target}
 * @param kernels the entries that it defines, in the order of the text
 */
public record PtxSummary(PtxVersion isa, PtxTier target, List<KernelSignature> kernels) {
  /** Copies the list. */
  public PtxSummary {
    kernels = List.copyOf(kernels);
  }

  /**
   * Reads PTX. Only its syntax is checked, so instructions newer than this library are accepted.
   *
   * @throws PtxSyntaxException if the text is not PTX, has more than 2<sup>28</sup> characters, or
   *     nests blocks or expressions more than 200 deep
   */
  public static PtxSummary parse(String text) {
    PtxModule module = PtxModule.parse(text);
    return new PtxSummary(
        module.isa(),
        module.target(),
        module.kernels().stream().map(PtxFunction::signature).toList());
  }
}
