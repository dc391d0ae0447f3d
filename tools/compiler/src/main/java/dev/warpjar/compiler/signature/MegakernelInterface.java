package dev.warpjar.compiler.signature;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one {@code WARPJAR_MEGAKERNEL} declares. The macro puts its kernels in a namespace of their
 * own, and its clauses in the fields of a parameter, so they are stored and compared as any type.
 *
 * @param entryOfFinish the kernel that ends a round, by its name in PTX
 */
public record MegakernelInterface(
    String name,
    String doc,
    Member state,
    int threads,
    List<Scratch> scratch,
    List<Phase> phases,
    Optional<Condition> condition,
    String entryOfFinish,
    String entryOfFused) {
  private static final Pattern NAMESPACE = Pattern.compile("(?:.*::)?warpjar_megakernel_v1_(.+)");

  /** A buffer, whose size is the sum of three terms. */
  public record Scratch(String name, long bytesPerItem, long bytesPerBlock, long fixedBytes) {}

  /** A function that every thread runs. */
  public record Phase(
      String name, String entry, List<String> after, List<String> uses, boolean votes) {}

  /** A function that one thread runs after each round. */
  public record Condition(String name, List<String> uses) {}

  /** Tells whether the device can end a run before its round limit. */
  public boolean stopsOnDevice() {
    return condition.isPresent() || phases.stream().anyMatch(Phase::votes);
  }

  /** Returns the kernels that belong to no megakernel. */
  public static List<Kernel> ordinary(List<Kernel> kernels) {
    return kernels.stream().filter(k -> !NAMESPACE.matcher(k.namespace()).matches()).toList();
  }

  /**
   * Finds the megakernels.
   *
   * @throws BuildException if one has a cycle, or names what it does not declare
   */
  public static List<MegakernelInterface> among(List<Kernel> kernels) {
    return kernels.stream()
        .filter(kernel -> kernel.name().equals("warpjar_declaration"))
        .flatMap(kernel -> read(kernel, kernels).stream())
        .toList();
  }

  private static Optional<MegakernelInterface> read(Kernel declaration, List<Kernel> kernels) {
    Matcher namespace = NAMESPACE.matcher(declaration.namespace());
    if (!namespace.matches()) {
      return Optional.empty();
    }
    String name = namespace.group(1);
    Member clauses = declaration.parameters().get(1);
    List<Kernel> own =
        kernels.stream().filter(k -> k.namespace().equals(declaration.namespace())).toList();
    List<Member> conditions = fields(clauses, "until_");
    if (conditions.size() > 1) {
      throw MegakernelCheck.refusal(name, "has more than one until: join them in one function");
    }
    MegakernelInterface megakernel =
        new MegakernelInterface(
            name,
            declaration.doc(),
            declaration.parameters().getFirst(),
            (int) number(clauses, "block"),
            fields(clauses, "scratch_").stream().map(MegakernelInterface::scratch).toList(),
            fields(clauses, "phase_").stream()
                .map(clause -> phase(clause, entry(own, clause.name())))
                .toList(),
            conditions.stream().map(c -> new Condition(id(c), uses(c))).findFirst(),
            entry(own, "finish"),
            entry(own, "fused"));
    new MegakernelCheck(megakernel).run();
    return Optional.of(megakernel);
  }

  private static Phase phase(Member clause, String entry) {
    boolean votes = !fields(clause, "votes").isEmpty();
    return new Phase(id(clause), entry, names(clause, "after"), uses(clause), votes);
  }

  private static Scratch scratch(Member clause) {
    return new Scratch(
        id(clause),
        number(clause, "per_item"),
        number(clause, "per_block"),
        number(clause, "fixed"));
  }

  private static String entry(List<Kernel> kernels, String name) {
    return kernels.stream().filter(k -> k.name().equals(name)).findFirst().orElseThrow().entry();
  }

  private static List<Member> fields(Member owner, String prefix) {
    return owner.type() instanceof CType.Struct struct
        ? struct.fields().stream().filter(field -> field.name().startsWith(prefix)).toList()
        : List.of();
  }

  private static String id(Member clause) {
    return clause.name().substring(clause.name().indexOf('_') + 1);
  }

  private static List<CType.Enumeration.Constant> constants(Member clause, String option) {
    return fields(clause, option).stream()
        .filter(field -> field.type() instanceof CType.Enumeration)
        .flatMap(field -> ((CType.Enumeration) field.type()).constants().stream())
        .toList();
  }

  private static List<String> names(Member clause, String option) {
    return constants(clause, option).stream().map(CType.Enumeration.Constant::name).toList();
  }

  private static List<String> uses(Member clause) {
    return names(clause, "uses");
  }

  private static long number(Member clause, String option) {
    return constants(clause, option).stream().mapToLong(CType.Enumeration.Constant::value).sum();
  }
}
