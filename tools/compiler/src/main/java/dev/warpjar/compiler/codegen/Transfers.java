package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;

/** Writes the statements that move Java values to and from C++'s layout, within one method. */
record Transfers(JavaTypes types, JavaText out, Names variables) {
  /** Writes {@code value}, an expression of the member's type, at the offset {@code at}. */
  void write(Member member, String value, String writer, String at) {
    write(member, member.type(), value, writer, at);
  }

  private void write(Member member, CType type, String value, String writer, String at) {
    switch (TypeGraph.mirrored(type)) {
      case Scalar.WORD -> out.line("%s.putWord(%s, %s);", writer, at, value);
      case Scalar s ->
          out.line("%s.put%s(%s, %s);", writer, ScalarForm.of(s).accessor(), at, value);
      case CType.Enumeration e -> write(member, e.base(), value + ".value()", writer, at);
      case CType.Struct s when types.isShared(s) || types.graph.isFromApi(s) ->
          out.line("BindingV1.write(%s, %s, %s, %s);", types.elementType(s), value, writer, at);
      case CType.Struct _ -> out.line("%s.write(%s, %s);", value, writer, at);
      case CType.Pointer p -> {
        types
            .elementsOf(p)
            .ifPresent(
                elements ->
                    out.line(
                        "BindingV1.checkElements(%s, %s, %s);",
                        JavaText.quote(member.name()), value, types.elementType(elements)));
        String method = member.nullable() ? "putNullableArray" : "putArray";
        out.line("%s.%s(%s, %s, %s);", writer, method, at, value, p.alignment());
      }
      case CType.Array array -> {
        String name = JavaText.quote(member.name());
        out.line("BindingV1.checkLength(%s, %s.length, %s);", name, value, array.length());
        String index = openLoop(array);
        write(member, array.element(), value + "[" + index + "]", writer, at(at, index, array));
        out.line("}");
      }
    }
  }

  /** Returns an expression for the value at an offset, after any statements that it needs. */
  String read(Member member, String reader, String at) {
    return read(member, member.type(), reader, at);
  }

  private String read(Member member, CType type, String reader, String at) {
    return switch (TypeGraph.mirrored(type)) {
      case Scalar s -> "%s.get%s(%s)".formatted(reader, ScalarForm.of(s).accessor(), at);
      case CType.Enumeration e ->
          "%s.of(%s)".formatted(types.qualifier(e), read(member, e.base(), reader, at));
      case CType.Struct s when types.isShared(s) || types.graph.isFromApi(s) ->
          "BindingV1.read(%s, %s, %s)".formatted(types.elementType(s), reader, at);
      case CType.Struct s -> "%s.read(%s, %s)".formatted(types.qualifier(s), reader, at);
      case CType.Pointer p ->
          "%s.get%sArray(%s, %s)"
              .formatted(reader, member.nullable() ? "Nullable" : "", at, types.elementType(p));
      case CType.Array array -> {
        String name = variables.claim("array");
        String java = types.of(array);
        String creation =
            java.replaceFirst("<.*>", "<?>").replaceFirst("\\[]", "[" + array.length() + "]");
        out.line(
            "%s %s = %snew %s;", java, name, java.contains("<") ? "(" + java + ") " : "", creation);
        String index = openLoop(array);
        out.line(
            "%s[%s] = %s;",
            name, index, read(member, array.element(), reader, at(at, index, array)));
        out.line("}");
        yield name;
      }
    };
  }

  private String openLoop(CType.Array array) {
    String index = variables.claim("i");
    out.line("for (int %1$s = 0; %1$s < %2$s; %1$s++) {", index, array.length());
    return index;
  }

  private static String at(String start, String index, CType.Array array) {
    long stride = array.element().sizeBytes();
    return (start.equals("0") ? "" : start + " + ") + index + (stride == 1 ? "" : " * " + stride);
  }
}
