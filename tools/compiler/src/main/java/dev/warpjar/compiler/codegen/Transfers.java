package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;

/** Writes the statements that move Java values to and from C++'s layout, within one method. */
record Transfers(JavaTypes types, JavaText out, Names variables) {
  /** A value that holds an address cannot be read back: its array is not known any more. */
  static boolean isReadable(CType type) {
    return switch (JavaTypes.mirrored(type)) {
      case CType.Pointer _ -> false;
      case CType.Array array -> isReadable(array.element());
      case CType.Struct s -> s.fields().stream().allMatch(field -> isReadable(field.type()));
      default -> true;
    };
  }

  /** Writes {@code value}, an expression of the member's type, at the offset {@code at}. */
  void write(Member member, String value, String writer, String at) {
    write(member, member.type(), value, writer, at);
  }

  private void write(Member member, CType type, String value, String writer, String at) {
    switch (JavaTypes.mirrored(type)) {
      case Scalar.WORD -> out.line("%s.putWord(%s, %s);", writer, at, value);
      case Scalar s ->
          out.line("%s.put%s(%s, %s);", writer, ScalarForm.of(s).accessor(), at, value);
      case CType.Enumeration e -> write(member, e.base(), value + ".value()", writer, at);
      case CType.Struct _ -> out.line("%s.write(%s, %s);", value, writer, at);
      case CType.Pointer p -> {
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
  String read(CType type, String reader, String at) {
    return switch (JavaTypes.mirrored(type)) {
      case Scalar s -> "%s.get%s(%s)".formatted(reader, ScalarForm.of(s).accessor(), at);
      case CType.Enumeration e -> "%s.of(%s)".formatted(types.of(e), read(e.base(), reader, at));
      case CType.Struct s -> "%s.read(%s, %s)".formatted(types.of(s), reader, at);
      case CType.Pointer _ -> throw new IllegalArgumentException("an address cannot be read");
      case CType.Array array -> {
        String name = variables.claim("array");
        String java = types.of(array);
        String creation = java.replaceFirst("\\[]", "[" + array.length() + "]");
        out.line("%s %s = new %s;", java, name, creation);
        String index = openLoop(array);
        out.line("%s[%s] = %s;", name, index, read(array.element(), reader, at(at, index, array)));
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
