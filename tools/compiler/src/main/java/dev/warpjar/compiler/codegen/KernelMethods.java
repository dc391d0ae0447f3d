package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes two methods for each kernel: one launches it, and one returns it. */
record KernelMethods(JavaTypes types, JavaText out, Names methods) {
  void write(List<Kernel> kernels) {
    Map<String, List<Kernel>> overloads = new LinkedHashMap<>();
    kernels.forEach(
        k -> overloads.computeIfAbsent(k.qualifiedName(), _ -> new ArrayList<>()).add(k));
    Map<String, Long> namesakes =
        overloads.values().stream()
            .collect(Collectors.groupingBy(set -> set.getFirst().name(), Collectors.counting()));
    int index = 0;
    for (List<Kernel> set : overloads.values()) {
      Kernel first = set.getFirst();
      boolean ambiguous = namesakes.getOrDefault(first.name(), 0L) > 1;
      String name = methods.claim(ambiguous ? first.qualifiedName() : first.name());
      boolean javaCanOverload = set.stream().map(this::javaTypes).distinct().count() == set.size();
      for (Kernel kernel : set) {
        String own = set.size() == 1 ? name : methods.claim(name + " " + distinction(kernel, set));
        if (JavaTypes.fitOneMethod(kernel.parameters())) {
          launcher(kernel, javaCanOverload ? name : own, own);
        }
        accessor(kernel, own, index++);
      }
    }
  }

  private List<String> javaTypes(Kernel kernel) {
    return kernel.parameters().stream().map(parameter -> types.of(parameter.type())).toList();
  }

  /** Lists the parameter types that an overload does not share with all the others. */
  private static String distinction(Kernel kernel, List<Kernel> set) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < kernel.parameters().size(); i++) {
      int at = i;
      String type = spelling(kernel, at);
      if (!set.stream().allMatch(other -> spelling(other, at).equals(type))) {
        words.add(type.replace("const ", "").replace("*", ""));
      }
    }
    return words.isEmpty()
        ? "" + kernel.parameters().size()
        : String.join(" ", new LinkedHashSet<>(words));
  }

  private static String spelling(Kernel kernel, int index) {
    return index < kernel.parameters().size() ? kernel.parameters().get(index).spelling() : "";
  }

  private void launcher(Kernel kernel, String name, String accessor) {
    Names locals = types.variables(List.of());
    List<String> names = kernel.parameters().stream().map(p -> locals.claim(p.name())).toList();
    String launch = locals.claim("launch");
    String call = locals.claim("call");
    Javadoc doc =
        new Javadoc(kernel.doc(), "Launches " + Javadoc.code(kernel.qualifiedName()) + ".")
            .tag("@param " + launch + " the grid, the block and the stream");
    List<String> parameters = new ArrayList<>(List.of(types.api("Launch") + " " + launch));
    for (int i = 0; i < names.size(); i++) {
      Member parameter = kernel.parameters().get(i);
      parameters.add(types.of(parameter.type()) + " " + names.get(i));
      doc.parameter(names.get(i), parameter);
    }
    out.blank().javadoc(doc.lines()).open("public void " + name, parameters);
    out.line("try (var %s = BindingV1.begin(this.%s(), %s)) {", call, accessor, launch);
    Transfers transfers = new Transfers(types, out, locals);
    for (int i = 0; i < names.size(); i++) {
      transfers.write(kernel.parameters().get(i), names.get(i), call + ".argument(" + i + ")", "0");
    }
    out.line("%s.launch();", call).line("}").line("}");
  }

  private void accessor(Kernel kernel, String name, int index) {
    out.blank().javadoc("{@return the kernel " + Javadoc.balanced(kernel.qualifiedName()) + "}");
    out.line("public %s %s() {", types.api("Kernel"), name);
    out.line("return kernels.get(%s, %s);", index, JavaText.quote(kernel.entry())).line("}");
  }
}
