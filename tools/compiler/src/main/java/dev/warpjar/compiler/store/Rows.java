package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The syntax of the compiler's own files: a line with the format's name and version, then one row a
 * line. A field is a bare word, or any text in double quotes with Java's escapes.
 */
final class Rows {
  private static final Pattern BARE = Pattern.compile("[!#-\\[\\]-~]+");
  private static final Pattern FIELD = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^ ]+");

  private final StringBuilder text = new StringBuilder();

  Rows(Format format) {
    add(format.word, format.version);
  }

  void add(Object... fields) {
    text.append(line(Arrays.stream(fields).map(Object::toString).toList())).append('\n');
  }

  byte[] toBytes() {
    return text.toString().getBytes(UTF_8);
  }

  static String line(List<String> fields) {
    return fields.stream().map(Rows::field).collect(Collectors.joining(" "));
  }

  private static String field(String value) {
    if (BARE.matcher(value).matches()) {
      return value;
    }
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }

  /**
   * Returns the rows after the first.
   *
   * @throws IllegalArgumentException if the first names another format, or a later version
   */
  static List<List<String>> read(Format format, byte[] content) {
    int _ = format.versionOf(content);
    return new String(content, UTF_8).lines().skip(1).map(Rows::fields).toList();
  }

  private static List<String> fields(String line) {
    if (line.indexOf('"') < 0) {
      return List.of(line.split(" ", -1)); // Nearly all are such, and every build reads thousands.
    }
    return FIELD
        .matcher(line)
        .results()
        .map(field -> field.group(1) == null ? field.group() : field.group(1).translateEscapes())
        .toList();
  }
}
