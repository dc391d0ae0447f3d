package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.List;

/** Writes a record for each struct and an enum for each enum. */
record NestedTypes(JavaTypes types, JavaText out) {
  void write() {
    types
        .declared()
        .forEach(
            (type, name) -> {
              out.blank();
              if (type instanceof CType.Struct struct) {
                record(struct, name);
              } else {
                enumeration((CType.Enumeration) type, name);
              }
            });
  }

  private void record(CType.Struct struct, String name) {
    List<String> reserved = new ArrayList<>(Names.OF_OBJECT);
    reserved.add("BYTES");
    Names names = types.variables(reserved);
    Javadoc doc = new Javadoc(struct.doc(), "The struct " + Javadoc.code(struct.name()) + ".");
    List<String> fields = new ArrayList<>();
    List<String> components = new ArrayList<>();
    for (Member field : struct.fields()) {
      fields.add(names.claim(field.name()));
      components.add(types.of(field.type()) + " " + fields.getLast());
      doc.parameter(fields.getLast(), field);
    }
    out.javadoc(doc.lines()).open("public record " + name, components);
    out.javadoc("The size on the device, padding included.");
    out.line("public static final int BYTES = %s;", struct.sizeBytes());
    writeMethod(struct, fields);
    if (Transfers.isReadable(struct)) {
      readMethod(struct, name);
    }
    if (struct.fields().stream().anyMatch(f -> types.of(f.type()).endsWith("[]"))) {
      valueMethods(name, fields);
    }
    out.line("}");
  }

  private void writeMethod(CType.Struct struct, List<String> fields) {
    Names locals = types.variables(fields);
    String writer = locals.claim("out");
    String at = locals.claim("at");
    out.blank().line("private void write(BindingV1.Writer %s, int %s) {", writer, at);
    Transfers transfers = new Transfers(types, out, locals);
    for (int i = 0; i < fields.size(); i++) {
      Member field = struct.fields().get(i);
      transfers.write(field, fields.get(i), writer, place(at, field));
    }
    out.line("}");
  }

  private void readMethod(CType.Struct struct, String name) {
    out.blank().line("private static %s read(BindingV1.Reader in, int at) {", name);
    Transfers transfers = new Transfers(types, out, types.variables(List.of("in", "at")));
    List<String> values =
        struct.fields().stream().map(f -> transfers.read(f.type(), "in", place("at", f))).toList();
    out.line("return new %s(%s);", name, String.join(", ", values)).line("}");
  }

  private static String place(String at, Member field) {
    return field.offset() == 0 ? at : at + " + " + field.offset();
  }

  /** A record would compare and print its arrays by identity. */
  private void valueMethods(String name, List<String> fields) {
    String object = types.lang("Object");
    String override = "@" + types.lang("Override");
    String values = types.variables(fields).claim("values");
    out.blank().line("private %s[] %s() {", object, values);
    out.line("return new %s[] {%s};", object, String.join(", ", fields)).line("}");
    out.blank().raw(override).line("public boolean equals(%s other) {", object);
    out.line(
        "return other instanceof %1$s that && java.util.Arrays.deepEquals(%2$s(), that.%2$s());",
        name, values);
    out.line("}").blank().raw(override).line("public int hashCode() {");
    out.line("return java.util.Arrays.deepHashCode(%s());", values).line("}");
    out.blank().raw(override).line("public %s toString() {", types.lang("String"));
    out.line("return \"%s\" + java.util.Arrays.deepToString(%s());", name, values).line("}");
  }

  private void enumeration(CType.Enumeration enumeration, String name) {
    String base = types.of(enumeration.base());
    String fallback = "The enum " + Javadoc.code(enumeration.name()) + ".";
    out.javadoc(new Javadoc(enumeration.doc(), fallback).lines()).line("public enum %s {", name);
    Names names = types.variables(List.of("value"));
    int left = enumeration.constants().size();
    for (CType.Enumeration.Constant constant : enumeration.constants()) {
      String value = literal(base, constant.value());
      out.javadoc("Stands for " + value.replaceAll("[^-0-9]", "") + ".");
      out.line("%s(%s)%s", names.claim(constant.name()), value, --left == 0 ? ";" : ",");
    }
    out.blank().line("private final %s value;", base);
    out.blank().line("%s(%s value) {", name, base).line("this.value = value;").line("}");
    out.blank().javadoc("{@return the value in C++}");
    out.line("public %s value() {", base).line("return value;").line("}");
    out.blank().line("private static %s of(%s value) {", name, base);
    out.line("for (%s constant : values()) {", name).line("if (constant.value == value) {");
    out.line("return constant;").line("}").line("}");
    out.line(
        "throw new %s(\"The device holds \" + value + \", which is no %s.\");",
        types.lang("IllegalStateException"), name);
    out.line("}").line("}");
  }

  private static String literal(String type, long value) {
    return switch (type) {
      case "byte" -> "(byte) " + (byte) value;
      case "short" -> "(short) " + (short) value;
      case "int" -> Integer.toString((int) value);
      default -> value + "L";
    };
  }
}
