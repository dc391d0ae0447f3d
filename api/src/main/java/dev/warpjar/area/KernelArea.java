package dev.warpjar.area;

import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.PtxSyntaxException;
import java.util.List;

/**
 * A set of kernels that are compiled and loaded together. The build makes one for each {@code .cu}
 * file.
 *
 * <p>An area is immutable, and every variant exports the same kernels with the same parameters.
 * Equal areas share one loaded module on a device. Later releases add only default methods.
 */
public interface KernelArea {
  /** Returns the name that messages use. */
  String name();

  /** Returns the variants. */
  AreaPtx ptx();

  /** Returns the kernels. Launches trust these, so they must match the PTX. */
  List<KernelSignature> kernels();

  /**
   * Returns an area of one variant, whose tier and kernels are read from its text.
   *
   * @throws PtxSyntaxException if the text is malformed
   */
  static KernelArea ofPtx(String name, String text) {
    PtxSummary summary = PtxSummary.parse(text);
    EmbeddedPtx ptx = EmbeddedPtx.of(text, summary.isa());
    return new TextArea(name, AreaPtx.EMPTY.with(summary.target(), ptx), summary.kernels());
  }
}
