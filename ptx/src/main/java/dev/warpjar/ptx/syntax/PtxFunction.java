package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.KernelSignature;
import java.util.List;
import java.util.Map;

/**
 * An {@code .entry} or a {@code .func}.
 *
 * @param isDefined false for a declaration, whose body is empty
 * @param directives the numbers after each of {@code maxntid}, {@code noreturn} and their kin
 */
public record PtxFunction(
    String name,
    boolean isKernel,
    boolean isDefined,
    List<Variable> results,
    List<Variable> parameters,
    Map<String, List<Long>> directives,
    List<Statement> body,
    int line) {

  /** Returns what a launch of this kernel must supply. */
  public KernelSignature signature() {
    return new KernelSignature(name, parameters.stream().map(Variable::asParameter).toList());
  }
}
