package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The syntax of the compiler's own files: a line with the format's name and version, then one row a
 * line. A field is a bare word, or any text in double quotes with Java's escapes.
 */
final class Rows {
  private static final int VERSION = 1;
  private static final Pattern BARE = Pattern.compile("[!#-\\[\\]-~]+");
  private static final Pattern FIELD = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^ ]+");

  private final StringBuilder text = new StringBuilder();

  Rows(String format) {
    add(format, VERSION);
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
   * @throws IllegalArgumentException if the first names another format or version
   */
  static List<List<String>> read(String format, byte[] content) {
    List<List<String>> rows = new ArrayList<>();
    new String(content, UTF_8).lines().forEach(line -> rows.add(fields(line)));
    if (rows.isEmpty() || !rows.removeFirst().equals(List.of(format, "" + VERSION))) {
      throw new IllegalArgumentException(
          "it does not start with '%s %s', so it is damaged or from a later Warpjar"
              .formatted(format, VERSION));
    }
    return rows;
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
