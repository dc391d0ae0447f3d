package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.compiler.signature.TypeDifference;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Proves that one Java class fits every variant of an area. */
final class VariantCheck {
  private final String area;
  private final Variant first;
  private final Variant second;

  private VariantCheck(String area, Variant first, Variant second) {
    this.area = area;
    this.first = first;
    this.second = second;
  }

  /**
   * Returns the reference's interface, less the variables that some variant lacks, and the structs
   * behind pointers on which they disagree.
   */
  static AreaInterface common(
      String area, Variant reference, List<Variant> variants, BuildLog log) {
    AreaInterface own = reference.signatures();
    Map<String, CType> targets = new LinkedHashMap<>(own.targets());
    List<Variable> variables = new ArrayList<>(reference.signatures().variables());
    for (Variant other : variants) {
      VariantCheck check = new VariantCheck(area, reference, other);
      check.requireKernels(reference, other);
      check.requireKernels(other, reference);
      reference.signatures().kernels().forEach(check::compare);
      variables.removeIf(variable -> !check.isShared(variable));
      if (other.fromCuda()) {
        check.compareConstants();
        targets
            .entrySet()
            .removeIf(target -> !check.agreeOn(target.getKey(), target.getValue(), log));
      }
    }
    return new AreaInterface(own.kernels(), variables, own.constants(), targets, false);
  }

  private void compareConstants() {
    for (AreaInterface.Constant constant : first.signatures().constants()) {
      if (!second.signatures().constants().contains(constant)) {
        throw mismatch(
            "the constant %s has another value in %s than in %s"
                .formatted(constant.name(), second.tier(), first.tier()));
      }
    }
  }

  /** Kernels that keep such a struct to themselves work, so this is no error. */
  private boolean agreeOn(String key, CType type, BuildLog log) {
    CType other = second.signatures().targets().get(key);
    Optional<TypeDifference> difference =
        other == null
            ? Optional.of(new TypeDifference("", "defined", "not"))
            : TypeDifference.between(type, other);
    difference.ifPresent(
        d ->
            log.warn(
                "%s gets no record in area %s, since %s%s is %s in %s but %s in %s. Declare it alike for every tier."
                    .formatted(
                        key,
                        area,
                        key,
                        d.path(),
                        d.first(),
                        first.tier(),
                        d.second(),
                        second.tier())));
    return difference.isEmpty();
  }

  private void requireKernels(Variant has, Variant needs) {
    for (Kernel kernel : has.signatures().kernels()) {
      if (needs.signatures().kernel(kernel.entry()).isEmpty()) {
        // A C++ kernel's parameter types are part of its name in PTX.
        needs.signatures().kernels().stream()
            .filter(k -> k.qualifiedName().equals(kernel.qualifiedName()))
            .filter(k -> has.signatures().kernel(k.entry()).isEmpty())
            .findFirst()
            .ifPresent(namesake -> new VariantCheck(area, has, needs).compare(kernel, namesake));
        throw mismatch(
            "kernel %s is in %s but not in %s"
                .formatted(declaration(kernel), has.tier(), needs.tier()));
      }
    }
  }

  private static String declaration(Kernel kernel) {
    List<String> types = kernel.parameters().stream().map(Member::spelling).toList();
    return kernel.qualifiedName() + "(" + String.join(", ", types) + ")";
  }

  private void compare(Kernel kernel) {
    compare(kernel, second.signatures().kernel(kernel.entry()).orElseThrow());
  }

  private void compare(Kernel a, Kernel b) {
    int shared = Math.min(a.parameters().size(), b.parameters().size());
    for (int i = 0; i < shared; i++) {
      Member parameter = a.parameters().get(i);
      Optional<TypeDifference> difference =
          first.fromCuda() && second.fromCuda()
              ? TypeDifference.between(parameter.type(), b.parameters().get(i).type())
              : Optional.empty();
      KernelParameter x = first.layout(a.entry()).parameters().get(i);
      KernelParameter y = second.layout(b.entry()).parameters().get(i);
      String place = "parameter %s of kernel %s".formatted(i + 1, a.qualifiedName());
      refuse(difference.or(() -> layouts(x, y)), place, parameter.name());
    }
    if (a.parameters().size() != b.parameters().size()) {
      Member extra = (a.parameters().size() > shared ? a : b).parameters().get(shared);
      throw mismatch(
          "kernel %s has %s parameters in %s but %s in %s, so one lacks parameter %s (%s)"
              .formatted(
                  a.qualifiedName(),
                  a.parameters().size(),
                  first.tier(),
                  b.parameters().size(),
                  second.tier(),
                  shared + 1,
                  extra.name()));
    }
  }

  /** PTX's untyped bits fit anything of their size, and its integers may be addresses. */
  private static Optional<TypeDifference> layouts(KernelParameter a, KernelParameter b) {
    boolean typed = a.kind() != Kind.BYTES && b.kind() != Kind.BYTES;
    boolean fits =
        a.sizeBytes() == b.sizeBytes()
            && a.alignmentBytes() == b.alignmentBytes()
            && !(typed && (a.kind() == Kind.FLOAT) != (b.kind() == Kind.FLOAT));
    return fits ? Optional.empty() : Optional.of(new TypeDifference("", layout(a), layout(b)));
  }

  private static String layout(KernelParameter p) {
    return "%s (%s bytes, aligned to %s)"
        .formatted(p.typeName(), p.sizeBytes(), p.alignmentBytes());
  }

  private boolean isShared(Variable variable) {
    for (Variable other : second.signatures().variables()) {
      if (other.symbol().equals(variable.symbol())) {
        Member a = variable.declaration();
        Member b = other.declaration();
        refuse(
            first.fromCuda() && second.fromCuda()
                ? TypeDifference.between(a.type(), b.type())
                : TypeDifference.unlessEqual(
                    a.type().sizeBytes() + " bytes", b.type().sizeBytes() + " bytes"),
            "a variable",
            a.name());
        return true;
      }
    }
    return false;
  }

  private void refuse(Optional<TypeDifference> difference, String place, String name) {
    if (difference.isPresent()) {
      TypeDifference d = difference.get();
      throw mismatch(
          "%s (%s%s) is %s in %s but %s in %s"
              .formatted(
                  place, name, d.path(), d.first(), first.tier(), d.second(), second.tier()));
    }
  }

  private BuildException mismatch(String what) {
    return new BuildException(
        "the variants of area %s differ: %s. Declare it alike for every tier, and vary only the code inside kernels."
            .formatted(area, what));
  }
}
