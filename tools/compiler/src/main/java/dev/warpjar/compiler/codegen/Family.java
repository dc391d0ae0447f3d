package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.codegen.KernelNames.Instance;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.ptx.manifest.Fingerprints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the class and the method that give a template's instances one signature. */
record Family(JavaTypes types, String className, List<Instance> instances) {
  /** All of a family's calls are in one method, whose code the JVM limits. */
  private static final int MAX_ARGUMENTS = 3000;

  private static final Comparator<String> NUMBERS_BY_VALUE =
      Comparator.<String>comparingInt(
              text -> text.matches("\\d+") ? text.length() : Integer.MAX_VALUE)
          .thenComparing(Comparator.naturalOrder());

  /**
   * Finds the families, and names their classes. Instances that differ in their number of
   * parameters are apart.
   */
  static List<Family> among(List<Kernel> kernels, JavaTypes types) {
    Map<String, List<Instance>> groups = new LinkedHashMap<>();
    kernels.stream()
        .filter(kernel -> JavaTypes.fitOneMethod(kernel.parameters()))
        .map(Instance::of)
        .filter(each -> !each.arguments().isEmpty())
        .forEach(
            each ->
                groups
                    .computeIfAbsent(
                        each.qualifiedTemplate() + "/" + each.kernel().parameters().size(),
                        _ -> new ArrayList<>())
                    .add(each));
    List<Family> families = new ArrayList<>();
    for (List<Instance> group : groups.values()) {
      group.sort(
          Comparator.comparing(
              each -> each.arguments().toArray(String[]::new),
              (a, b) -> Arrays.compare(a, b, NUMBERS_BY_VALUE)));
      int calls = group.size() * (2 + group.getFirst().kernel().parameters().size());
      if (calls <= MAX_ARGUMENTS
          && group.stream().map(Instance::arguments).distinct().count() == group.size()) {
        families.add(
            new Family(
                types, types.claim(Names.typeName(group.getFirst().stem()) + "Kernel"), group));
      }
    }
    return families;
  }

  void write(JavaText out, Names methods, KernelMethods kernels) {
    Instance first = instances.getFirst();
    String family = types.api("KernelFamily");
    out.blank().javadoc("{@return the instances of " + Javadoc.balanced(first.template()) + "}");
    out.line("public %s<%s> %s() {", family, className, methods.claim(first.stem() + "Family"));
    out.line("return BindingV1.family(java.util.List.of(");
    for (int i = 0; i < instances.size(); i++) {
      String arguments =
          instances.get(i).arguments().stream()
              .map(Family::quote)
              .collect(Collectors.joining(", "));
      out.line(
          "    new %s(%s, %s)%s", className, i, arguments, i + 1 < instances.size() ? "," : "));");
    }
    out.line("}");

    out.blank().javadoc("An instance of " + Javadoc.code(first.template()) + ".");
    out.line("public final class %s extends %s.Instance {", className, family)
        .line("private final int index;");
    out.blank().line("private %s(int index, %s... arguments) {", className, types.lang("String"));
    out.line("super(%s, arguments);", JavaText.quote(first.template()))
        .line("this.index = index;")
        .line("}");
    out.blank()
        .line("@%s", types.lang("Override"))
        .line("public %s kernel() {", types.api("Kernel"));
    out.line("return switch (this.index) {");
    cases(out, each -> kernels.nameOf(each).accessor() + "()");
    out.line("};").line("}");
    launcher(out, kernels);
    out.line("}");
  }

  /** A constant string has at most 65,535 bytes. */
  private static String quote(String argument) {
    return JavaText.quote(argument.length() > 20_000 ? Fingerprints.of(argument) : argument);
  }

  private void launcher(JavaText out, KernelMethods kernels) {
    Kernel first = instances.getFirst().kernel();
    List<String> common =
        IntStream.range(0, first.parameters().size()).mapToObj(this::commonType).toList();
    Parameters parameters =
        Parameters.of(first.parameters(), common, types.variables(List.of()), types);
    out.blank()
        .javadoc(parameters.describe(new Javadoc(first.doc(), "Launches this instance.")).lines());
    out.open("public void launch", parameters.declarations()).line("switch (this.index) {");
    cases(
        out,
        each -> {
          List<String> values =
              IntStream.range(0, common.size())
                  .mapToObj(i -> narrowed(each, i, parameters.names().get(i)))
                  .toList();
          return kernels.nameOf(each).launcher() + "(" + parameters.passOn(values) + ")";
        });
    out.line("}").line("}");
  }

  private void cases(JavaText out, Function<Kernel, String> call) {
    for (int i = 0; i < instances.size(); i++) {
      out.line(
          "%s -> %s.this.%s;",
          i + 1 < instances.size() ? "case " + i : "default",
          types.className(),
          call.apply(instances.get(i).kernel()));
    }
  }

  private List<Member> parameter(int index) {
    return instances.stream().map(each -> each.kernel().parameters().get(index)).toList();
  }

  private boolean isAlike(int index) {
    return parameter(index).stream().map(member -> types.of(member.type())).distinct().count() == 1;
  }

  private String commonType(int index) {
    List<Member> members = parameter(index);
    String type =
        isAlike(index)
            ? types.of(members.getFirst().type())
            : members.stream().allMatch(member -> member.type() instanceof CType.Pointer)
                ? types.api("DeviceArray")
                : types.lang("Object");
    return types.marked(type, members.stream().anyMatch(Member::nullable));
  }

  private String narrowed(Kernel kernel, int index, String value) {
    if (isAlike(index)) {
      return value;
    }
    Member member = kernel.parameters().get(index);
    String type =
        member.type() == CType.Scalar.WORD ? types.lang("Object") : types.boxed(member.type());
    return "BindingV1.<%s>narrow(%s, %s, %s.class, this)"
        .formatted(type, JavaText.quote(member.name()), value, type.replaceFirst("<.*>", ""));
  }
}
