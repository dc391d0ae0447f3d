package dev.warpjar.compiler.codegen;

import static dev.warpjar.compiler.codegen.JavaText.quote;

import dev.warpjar.compiler.signature.MegakernelInterface;
import dev.warpjar.compiler.signature.MegakernelInterface.Condition;
import dev.warpjar.compiler.signature.Member;
import java.util.List;
import java.util.stream.Collectors;

/** Writes two methods for each megakernel: one runs it, and one returns it. */
record MegakernelMethods(JavaTypes types, JavaText out, Names methods) {
  void write(List<MegakernelInterface> megakernels) {
    for (int i = 0; i < megakernels.size(); i++) {
      MegakernelInterface megakernel = megakernels.get(i);
      String name = methods.claim(megakernel.name());
      runner(megakernel, name);
      accessor(megakernel, name, "megakernel" + i);
    }
  }

  private String api(String simple) {
    return types.library("dev.warpjar.megakernel." + simple);
  }

  private void runner(MegakernelInterface megakernel, String name) {
    Member state = megakernel.state();
    Javadoc doc =
        new Javadoc(megakernel.doc(), "Runs " + Javadoc.code(megakernel.name()) + " to its end.")
            .tag("@param iteration the size, the round limit and the stream")
            .tag("@param state what every phase is given")
            .tag("@return how it ended, and what ran");
    out.blank().javadoc(doc.lines());
    out.open(
        "public " + api("Outcome") + " " + name,
        List.of(api("Iteration") + " iteration", types.of(state.type()) + " state"));
    out.line(
            "return this.%s().run(%s.orOn(iteration, this.stream), state);",
            name, api("MegakernelBindingV1"))
        .line("}");
  }

  private void accessor(MegakernelInterface megakernel, String name, String field) {
    Member state = megakernel.state();
    String type = api("Megakernel") + "<" + types.boxed(state.type()) + ">";
    out.blank().line("private %s %s;", type, field);
    out.blank().javadoc("{@return the megakernel " + Javadoc.balanced(megakernel.name()) + "}");
    out.line("public %s %s() {", type, name);
    out.line("%s found = this.loaded.%s;", type, field).line("if (found == null) {");
    out.line(
        "var binding = new %s(%s, %s);",
        api("MegakernelBindingV1"), quote(megakernel.name()), megakernel.threads());
    for (var buffer : megakernel.scratch()) {
      out.line(
          "binding.scratch(%s, %sL, %sL, %sL);",
          quote(buffer.name()), buffer.bytesPerItem(), buffer.bytesPerBlock(), buffer.fixedBytes());
    }
    for (var phase : megakernel.phases()) {
      out.line(
          "binding.phase(%s, %s, %s, %s);",
          quote(phase.name()), quote(phase.entry()), list(phase.after()), list(phase.uses()));
    }
    if (megakernel.stopsOnDevice()) {
      List<String> uses = megakernel.condition().map(Condition::uses).orElse(List.of());
      out.line("binding.condition(%s, %s);", megakernel.condition().isPresent(), list(uses));
    }
    out.line(
        "found = binding.bind(module, %s, %s, (out, state) -> {",
        quote(megakernel.entryOfFinish()), quote(megakernel.entryOfFused()));
    Names locals = types.variables(List.of("found", "binding", "out", "state"));
    new Transfers(types, out, locals).write(state, "state", "out", "0");
    out.line("});").line("this.loaded.%s = found;", field).line("}");
    out.line("return found;").line("}");
  }

  private static String list(List<String> names) {
    return names.stream()
        .map(JavaText::quote)
        .collect(Collectors.joining(", ", "java.util.List.of(", ")"));
  }
}
