package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.codegen.KernelNames.Named;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
        launcher(kernel, spelling);
      }
      out.blank().javadoc("{@return the kernel " + Javadoc.balanced(spelling) + "}");
      out.line("public %s %s() {", types.api("Kernel"), nameOf(kernel).accessor());
      out.line("return this.kernels.get(%s, %s);", index++, JavaText.quote(kernel.entry()))
          .line("}");
    }
    former.forEach(this::deprecated);
  }

  private void launcher(Kernel kernel, String spelling) {
    Names locals = types.variables(List.of());
    Parameters parameters = Parameters.of(kernel, locals, types);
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
      transfers.write(
          kernel.parameters().get(i),
          parameters.names().get(i),
          call + ".argument(" + i + ")",
          "0");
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
