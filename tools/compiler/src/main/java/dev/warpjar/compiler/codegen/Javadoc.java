package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a C++ comment into Javadoc. Doxygen's brief and param are understood; the rest is text. */
final class Javadoc {
  private static final Pattern PARAM =
      Pattern.compile("[@\\\\]param(?:\\[[a-z, ]*])?\\s+(\\w+)\\s*(.*)");

  private final List<String> lines = new ArrayList<>();
  private final Map<String, String> described = new HashMap<>();
  private boolean hasTags;

  /** Uses {@code fallback}, which is Javadoc already, if the comment describes nothing. */
  Javadoc(String comment, String fallback) {
    String parameter = "";
    boolean paragraph = false;
    for (String raw : comment.lines().toList()) {
      String line = raw.strip().replaceFirst("^[@\\\\]brief\\s*", "");
      Matcher param = PARAM.matcher(line);
      if (param.matches()) {
        parameter = param.group(1);
        described.put(parameter, escape(param.group(2)));
      } else if (line.isEmpty()) {
        parameter = "";
        paragraph = !lines.isEmpty();
      } else if (!parameter.isEmpty()) {
        described.merge(parameter, escape(line), (start, more) -> start + " " + more);
      } else {
        lines.addAll(paragraph ? List.of("", "<p>" + escape(line)) : List.of(escape(line)));
        paragraph = false;
      }
    }
    if (lines.isEmpty()) {
      lines.add(fallback);
    }
  }

  /** Leaves nothing that ends a comment, or starts a tag, HTML or a Unicode escape. */
  static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("@", "&#64;")
        .replace("\\", "&#92;")
        .replace("*/", "*&#47;")
        .replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
  }

  static String code(String text) {
    return escape(text).equals(text) && !text.matches(".*[{}].*")
        ? "{@code " + text + "}"
        : "<code>" + escape(text) + "</code>";
  }

  /** Escapes text that stands within an inline tag. */
  static String balanced(String text) {
    return escape(text).replace("{", "&#123;").replace("}", "&#125;");
  }

  Javadoc tag(String tag) {
    if (!hasTags) {
      lines.add("");
      hasTags = true;
    }
    lines.add(tag);
    return this;
  }

  Javadoc parameter(String javaName, Member member) {
    String text = described.getOrDefault(member.name(), "");
    String type = code(member.spelling()) + (member.nullable() ? ", or null" : "");
    if (member.type() instanceof CType.Array array && !member.spelling().endsWith("]")) {
      type += ", as its " + array.sizeBytes() + " bytes";
    }
    return tag("@param " + javaName + " " + (text.isEmpty() ? type : text + " (" + type + ")"));
  }

  List<String> lines() {
    return lines;
  }
}
