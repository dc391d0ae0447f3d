package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.codegen.KernelNames.Named;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Writes two methods for each kernel: one launches it, and one returns it. */
final class KernelMethods {
  private final JavaTypes types;
  private final JavaText out;
  private final Names methods;
  private final Map<String, Kernel> byEntry = new LinkedHashMap<>();
  private final Map<String, Named> current = new HashMap<>();
  private final List<Named> former = new ArrayList<>();
  private final List<Kernel> renamed = new ArrayList<>();

  /** Claims the names that come before those of other members. */
  KernelMethods(JavaTypes types, JavaText out, Names methods, List<Kernel> kernels) {
    this.types = types;
    this.out = out;
    this.methods = methods;
    kernels.forEach(kernel -> byEntry.put(kernel.entry(), kernel));
    List<Kernel> improved =
        types.graph.area().fromFirstRelease() ? kernels : KernelNames.improved(kernels);
    KernelNames.claim(types.keepsFirstRelease() ? kernels : improved, methods, types)
        .forEach(this::note);
    if (types.keepsFirstRelease()) {
      improved.stream()
          .filter(kernel -> !kernel.equals(byEntry.get(kernel.entry())))
          .filter(kernel -> !Names.identifier(kernel.name()).equals(nameOf(kernel).launcher()))
          .forEach(renamed::add);
    }
  }

  private void note(Named named) {
    Named before = current.put(named.kernel().entry(), named);
    if (before != null) {
      former.add(before);
    }
  }

  /**
   * Claims the better names of bindings 1. They come last, so that they take none that a release
   * gave.
   */
  void claimBetterNames() {
    KernelNames.claim(renamed, methods, types).forEach(this::note);
  }

  Named nameOf(Kernel kernel) {
    return Objects.requireNonNull(current.get(kernel.entry()));
  }

  void write() {
    int index = 0;
    for (Kernel kernel : byEntry.values()) {
      String spelling = KernelNames.Instance.of(kernel).spelling();
      if (JavaTypes.fitOneMethod(kernel.parameters())) {
        launcher(kernel, spelling, _ -> false);
        if (types.keepsFirstRelease()
            && kernel.parameters().stream().map(Member::type).anyMatch(TypeGraph::isTensorMap)) {
          launcher(kernel, spelling, member -> TypeGraph.isTensorMap(member.type()));
        }
      }
      out.blank().javadoc("{@return the kernel " + Javadoc.balanced(spelling) + "}");
      out.line("public %s %s() {", types.api("Kernel"), nameOf(kernel).accessor());
      out.line("return this.kernels.get(%s, %s);", index++, JavaText.quote(kernel.entry()))
          .line("}");
    }
    former.forEach(this::deprecated);
  }

  /** Takes the parameters that are {@code TensorMap}s in this overload alone. */
  private void launcher(Kernel kernel, String spelling, Predicate<Member> takesMap) {
    Names locals = types.variables(List.of());
    List<String> javaTypes =
        kernel.parameters().stream()
            .map(member -> takesMap.test(member) ? types.api("TensorMap") : types.of(member))
            .toList();
    Parameters parameters = Parameters.of(kernel.parameters(), javaTypes, locals, types);
    String call = locals.claim("call");
    out.blank()
        .javadoc(
            parameters
                .describe(new Javadoc(kernel.doc(), "Launches " + Javadoc.code(spelling) + "."))
                .lines());
    out.open("public void " + nameOf(kernel).launcher(), parameters.declarations());
    out.line(
        "try (var %s = BindingV1.begin(this.%s(), %s, this.stream)) {",
        call, nameOf(kernel).accessor(), parameters.launch());
    Transfers transfers = new Transfers(types, out, locals);
    for (int i = 0; i < kernel.parameters().size(); i++) {
      Member member = kernel.parameters().get(i);
      String value = parameters.names().get(i);
      String writer = call + ".argument(" + i + ")";
      if (takesMap.test(member)) {
        out.line("BindingV1.write(%s, %s, %s, 0);", types.tensorMapType(), value, writer);
      } else {
        transfers.write(member, value, writer, "0");
      }
    }
    out.line("%s.launch();", call).line("}").line("}");
  }

  private void deprecated(Named old) {
    Named now = nameOf(old.kernel());
    String annotation = "@" + types.lang("Deprecated");
    if (JavaTypes.fitOneMethod(old.kernel().parameters())) {
      Parameters parameters = Parameters.of(old.kernel(), types.variables(List.of()), types);
      out.blank()
          .javadoc(
              parameters
                  .describe(new Javadoc("", "Launches a kernel by its former name."))
                  .tag("@deprecated Use " + Javadoc.code(now.launcher()) + ".")
                  .lines());
      out.raw(annotation).open("public void " + old.launcher(), parameters.declarations());
      out.line("this.%s(%s);", now.launcher(), parameters.passOn(parameters.names())).line("}");
    }
    out.blank()
        .javadoc(
            "{@return a kernel by its former name}",
            "",
            "@deprecated Use " + Javadoc.code(now.accessor()) + ".");
    out.raw(annotation).line("public %s %s() {", types.api("Kernel"), old.accessor());
    out.line("return this.%s();", now.accessor()).line("}");
  }
}
