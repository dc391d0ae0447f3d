package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Writes a record for each struct and an enum for each enum. */
record TypeDeclarations(JavaTypes types, JavaText out) {
  void write(CType.Declared type) {
    switch (type) {
      case CType.Struct struct -> record(struct, types.of(type));
      case CType.Enumeration enumeration -> enumeration(enumeration, types.of(type));
    }
  }

  private void head(CType.Declared type, Javadoc doc) {
    out.javadoc(doc.lines());
    if (types.isShared(type)) {
      types.annotate(out);
    }
  }

  private void record(CType.Struct struct, String name) {
    List<String> fields = new ArrayList<>(types.componentsOf(struct));
    String typeConstant = fields.removeLast();
    Javadoc doc = new Javadoc(struct.doc(), "The struct " + Javadoc.code(struct.name()) + ".");
    List<String> components = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      components.add(types.of(struct.fields().get(i)) + " " + fields.get(i));
      doc.parameter(fields.get(i), struct.fields().get(i));
    }
    head(struct, doc);
    out.open("public record " + name, components);
    out.javadoc("The size on the device, padding included.");
    out.line("public static final int BYTES = %s;", struct.sizeBytes());
    out.blank().javadoc("What arrays of this struct are allocated with.");
    out.line("public static final %s<%s> %s =", types.api("ElementType"), name, typeConstant);
    out.line(
        "    BindingV1.<%s>struct(%s, 0x%sL, BYTES, %s,",
        name, JavaText.quote(struct.name()), types.layout.of(struct), alignmentOf(struct));
    out.raw("        (value, out, at) -> value.write(out, at), (in, at) -> read(in, at));");
    if (!fields.isEmpty() && TypeNames.hasRoomForFields(types.className(), name)) {
      fieldsClass(struct, name, fields);
    }
    writeMethod(struct, fields);
    readMethod(struct, name);
    if (struct.fields().stream().anyMatch(f -> types.of(f.type()).endsWith("[]"))) {
      valueMethods(name, fields);
    }
    out.line("}");
  }

  /** Returns the alignment that the fields need. That of a packed struct is 1. */
  private static long alignmentOf(CType type) {
    if (!(type.innermost() instanceof CType.Struct struct)) {
      return type.innermost().sizeBytes();
    }
    long widest = 1;
    for (Member field : struct.fields()) {
      long alignment = alignmentOf(field.type());
      if ((field.offset() | struct.sizeBytes()) % alignment != 0) {
        return 1;
      }
      widest = Math.max(widest, alignment);
    }
    return widest;
  }

  private void fieldsClass(CType.Struct struct, String record, List<String> fields) {
    String name = types.unusedName("Fields");
    out.blank().javadoc("The fields, to view one of them in an array.");
    out.line("public static final class %s {", name).line("private %s() {}", name);
    String bytes = types.variables(fields).claim("bytes");
    for (int i = 0; i < fields.size(); i++) {
      Member field = struct.fields().get(i);
      CType element = TypeGraph.mirrored(field.type().innermost()).innermost();
      element = element instanceof CType.Enumeration enumeration ? enumeration.base() : element;
      String array =
          element instanceof CType.Scalar s ? types.arrayOf(s) : types.arrayOfElements(element);
      String view =
          element instanceof CType.Scalar s
              ? types.viewOf(s) + "()"
              : "as(" + types.elementType(element) + ")";
      out.blank().javadoc(Javadoc.code(field.spelling() + " " + field.name()));
      out.line(
          "public static final %s.Field<%s, %s> %s =",
          types.api("ElementType"), record, array, fields.get(i));
      out.line(
          "    BindingV1.field(%1$s, %2$s, %3$s -> %3$s.%4$s);",
          field.offset(), field.type().sizeBytes(), bytes, view);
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
        struct.fields().stream().map(f -> transfers.read(f, "in", place("at", f))).toList();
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
    head(enumeration, new Javadoc(enumeration.doc(), fallback));
    out.line("public enum %s {", name);
    Iterator<String> names = constantsOf(enumeration).iterator();
    int left = enumeration.constants().size();
    for (CType.Enumeration.Constant constant : enumeration.constants()) {
      String value = literal(base, constant.value());
      out.javadoc("Stands for " + value.replaceAll("[^-0-9]", "") + ".");
      out.line("%s(%s)%s", names.next(), value, --left == 0 ? ";" : ",");
    }
    out.blank().line("private final %s value;", base);
    out.blank().line("%s(%s value) {", name, base).line("this.value = value;").line("}");
    out.blank().javadoc("{@return the value in C++}");
    out.line("public %s value() {", base).line("return value;").line("}");
    boolean shared = types.isShared(enumeration);
    out.blank()
        .javadoc(
            "Finds the constant of a value.",
            "",
            "@param value as in C++",
            "@return the first that has it");
    out.line("%s static %s of(%s value) {", shared ? "public" : "private", name, base);
    out.line("for (%s constant : values()) {", name).line("if (constant.value == value) {");
    out.line("return constant;").line("}").line("}");
    out.line(
        "throw new %s(\"The device holds \" + value + \", which is no %s.\");",
        types.lang("IllegalStateException"), name);
    out.line("}").line("}");
  }

  List<String> constantsOf(CType.Enumeration enumeration) {
    Names names = types.variables(List.of("value"));
    return enumeration.constants().stream().map(constant -> names.claim(constant.name())).toList();
  }

  static String literal(String type, long value) {
    return switch (type) {
      case "byte" -> "(byte) " + (byte) value;
      case "short" -> "(short) " + (short) value;
      case "int" -> Integer.toString((int) value);
      default -> value + "L";
    };
  }
}
