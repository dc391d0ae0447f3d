package dev.warpjar.compiler.codegen;

import java.util.List;

/** Builds indented Java source, in which users' text stays text. */
final class JavaText {
  private static final int WIDTH = 100;

  private final StringBuilder text = new StringBuilder();
  private int depth;

  JavaText(int depth) {
    this.depth = depth;
  }

  /** Adds a line. Braces at its ends change the indentation. */
  @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be a dependency.
  JavaText line(String format, Object... values) {
    depth -= format.startsWith("}") ? 1 : 0;
    raw(format.formatted(values));
    depth += format.endsWith("{") ? 1 : 0;
    return this;
  }

  JavaText raw(String line) {
    text.append(line.isEmpty() ? "" : "  ".repeat(depth)).append(line).append('\n');
    return this;
  }

  JavaText blank() {
    return text.length() > 1 && text.charAt(text.length() - 2) == '{' ? this : raw("");
  }

  /** Opens a method or a record, with a line for each parameter if they do not fit on one. */
  JavaText open(String head, List<String> parameters) {
    String joined = String.join(", ", parameters);
    if (2 * depth + head.length() + joined.length() + 4 > WIDTH) {
      String indent = "\n" + "  ".repeat(depth + 2);
      joined = indent + String.join("," + indent, parameters);
    }
    return line("%s(%s) {", head, joined);
  }

  /** Adds Javadoc from lines that are escaped already. */
  JavaText javadoc(List<String> lines) {
    if (lines.size() == 1 && 2 * depth + lines.getFirst().length() + 7 <= WIDTH) {
      return raw("/** " + lines.getFirst() + " */");
    }
    raw("/**");
    lines.forEach(line -> raw((" * " + line).stripTrailing()));
    return raw(" */");
  }

  JavaText javadoc(String... lines) {
    return javadoc(List.of(lines));
  }

  JavaText append(JavaText other) {
    text.append(other.text);
    return this;
  }

  /** Returns a string literal. */
  static String quote(String value) {
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      literal.append(
          switch (c) {
            case '"', '\\' -> "\\" + c;
            case '\t' -> "\\t";
            default -> c < ' ' ? "\\%03o".formatted((int) c) : String.valueOf(c);
          });
    }
    return literal.append('"').toString();
  }

  /** Returns the source in ASCII, so that it means the same in any encoding. */
  @Override
  public String toString() {
    StringBuilder ascii = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x7f) {
        ascii.append(c);
      } else {
        ascii.append("\\u%04x".formatted((int) c));
      }
    }
    return ascii.toString();
  }
}
