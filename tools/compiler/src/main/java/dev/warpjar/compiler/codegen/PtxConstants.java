package dev.warpjar.compiler.codegen;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes a class that holds PTX files as strings, and needs no library. */
public final class PtxConstants {
  /** A class file's string holds 65,535 bytes, and a character may take three. */
  private static final int CHUNK_CHARACTERS = 21_000;

  private PtxConstants() {}

  /** Takes each file's text by a name such as {@code vectors.sm_75.ptx}. */
  public static String source(ClassName name, Map<String, String> files) {
    JavaText out = name.startFile();
    String string = name.simple().equals("String") ? "java.lang.String" : "String";
    out.javadoc("PTX, to hand to any CUDA binding.").line("public final class %s {", name.simple());
    Names constants = Names.ofMembers(List.of());
    files.forEach(
        (file, text) -> {
          String constant = file.replaceFirst("\\.ptx$", "").toUpperCase(Locale.ROOT);
          out.blank().javadoc("The text of " + Javadoc.code(file) + ".");
          // Joined at run time, so that javac does not fold the pieces into one string.
          out.line(
              "public static final %1$s %2$s = %1$s.join(\"\"", string, constants.claim(constant));
          for (int at = 0; at < text.length(); at += CHUNK_CHARACTERS) {
            textBlock(out, text.substring(at, Math.min(text.length(), at + CHUNK_CHARACTERS)));
          }
          out.raw(");");
        });
    return out.blank().line("private %s() {}", name.simple()).line("}").toString();
  }

  private static void textBlock(JavaText out, String chunk) {
    out.raw("    , \"\"\"");
    String[] lines = chunk.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      String literal = JavaText.quote(lines[i]);
      String line = literal.substring(1, literal.length() - 1).replaceFirst(" $", "\\\\s");
      line += i == lines.length - 1 ? "\\" : "";
      out.raw(line.isEmpty() ? "" : "    " + line);
    }
    out.raw("    \"\"\"");
  }
}
