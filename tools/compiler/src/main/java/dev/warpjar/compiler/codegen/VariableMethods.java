package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a method for each {@code __device__} and {@code __constant__} variable. */
record VariableMethods(JavaTypes types, JavaText out, Names methods) {
  /** A variable's value is put together in one Java array. */
  private static final long MAX_VALUE_BYTES = 1 << 30;

  /** Larger values stay on the device as bytes, so they need no Java type. */
  static boolean isValue(Variable variable) {
    return variable.declaration().type().sizeBytes() <= MAX_VALUE_BYTES;
  }

  void write(List<Variable> variables) {
    Map<String, Long> namesakes =
        variables.stream()
            .collect(Collectors.groupingBy(v -> v.declaration().name(), Collectors.counting()));
    for (Variable variable : variables) {
      Member member = variable.declaration();
      boolean ambiguous =
          namesakes.getOrDefault(member.name(), 0L) > 1 && !variable.namespace().isEmpty();
      String name = methods.claim((ambiguous ? variable.namespace() + "::" : "") + member.name());
      Javadoc doc = new Javadoc(variable.doc(), "Finds " + Javadoc.code(member.name()) + ".");
      doc.tag("@return the variable, of type " + Javadoc.code(member.spelling()));
      if (variable.foreign()) {
        doc.tag("@deprecated It is a library's, and bindings 2 leave it out.");
      }
      out.blank().javadoc(doc.lines());
      if (variable.foreign()) {
        out.line("@%s", types.lang("Deprecated"));
      }
      if (member.type() instanceof CType.Array a && a.innermost() instanceof Scalar element) {
        array(variable, name, element);
      } else if (isValue(variable)) {
        value(variable, name);
      } else {
        array(variable, name, Scalar.U8);
      }
    }
  }

  private void array(Variable variable, String name, Scalar element) {
    out.line("public %s %s() {", types.arrayOf(element), name);
    String symbol = JavaText.quote(variable.symbol());
    out.line("return module.variable(%s).%s();", symbol, types.viewOf(element)).line("}");
  }

  private void value(Variable variable, String name) {
    Member member = variable.declaration();
    String type =
        types.api("DeviceVariable")
            + "<"
            + types.marked(
                types.boxed(member.type()),
                member.nullable() && member.type() instanceof CType.Array)
            + ">";
    out.line("public %s %s() {", type, name);
    Names locals = types.variables(List.of("in", "out", "value", "variable", "module"));
    Transfers transfers = new Transfers(types, out, locals);
    out.line(
        "%s variable = BindingV1.variable(module, %s);", type, JavaText.quote(variable.symbol()));
    out.line("variable = BindingV1.readable(variable, in -> {");
    out.line("return %s;", transfers.read(member, "in", "0")).line("});");
    if (!variable.readOnly()) {
      out.line("variable = BindingV1.writable(variable, (out, value) -> {");
      transfers.write(member, "value", "out", "0");
      out.line("});");
    }
    out.line("return variable;").line("}");
  }
}
