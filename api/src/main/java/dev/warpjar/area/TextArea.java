package dev.warpjar.area;

import dev.warpjar.ptx.KernelSignature;
import java.util.List;

/** An area made from PTX text at run time. */
record TextArea(String name, AreaPtx ptx, List<KernelSignature> kernels) implements KernelArea {
  @Override
  public String toString() {
    return name;
  }
}
