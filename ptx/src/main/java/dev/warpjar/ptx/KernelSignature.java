package dev.warpjar.ptx;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What a launch must supply to a kernel.
 *
 * @param name the entry's name in PTX, which is mangled unless the kernel is {@code extern "C"}
 */
public record KernelSignature(String name, List<KernelParameter> parameters) {
  /** Copies the list. */
  public KernelSignature {
    parameters = List.copyOf(parameters);
  }

  /** Returns a declaration such as {@code scale(int n, float* x)}. */
  @Override
  public String toString() {
    return parameters.stream()
        .map(KernelParameter::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
