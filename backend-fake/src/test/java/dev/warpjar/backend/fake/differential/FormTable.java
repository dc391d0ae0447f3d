package dev.warpjar.backend.fake.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the {@code .forms} files. Each line is a pattern for {@link Form}s:
 *
 * <ul>
 *   <li>{@code (a,b)} gives one form for each choice, which may be empty;
 *   <li>{@code $1} repeats the first choice made;
 *   <li>{@code NAME = a,b} names choices for the lines below;
 *   <li>{@code ~ 2 ulp} at the end is a {@link Tolerance}. Without one, every bit must agree.
 * </ul>
 */
final class FormTable {
  static final List<String> FAMILIES =
      List.of(
          "integer",
          "carry",
          "bits",
          "video",
          "float",
          "approximate",
          "half",
          "compare",
          "convert",
          "mma",
          "wmma",
          "warp",
          "memory",
          "atomic");

  private static final Pattern CHOICE = Pattern.compile("\\(([^)]*)\\)");
  private static final Pattern REPEAT = Pattern.compile("\\$([1-9])");

  private FormTable() {}

  static List<Form> all() {
    return FAMILIES.stream().flatMap(family -> read(family).stream()).toList();
  }

  static List<Form> read(String family) {
    try (InputStream in = FormTable.class.getResourceAsStream(family + ".forms")) {
      return parse(new String(requireNonNull(in, family).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Form> parse(String table) {
    Map<String, List<String>> names = new HashMap<>();
    List<Form> forms = new ArrayList<>();
    for (String line : table.lines().toList()) {
      String[] definition = line.split(" = ", 2);
      if (definition.length == 2) {
        names.put(definition[0], choices(definition[1], names));
      } else if (!line.isBlank() && !line.startsWith("#")) {
        String[] parts = line.split(" ~ ", 2);
        Tolerance tolerance = parts.length == 2 ? Tolerance.parse(parts[1]) : Tolerance.EXACT;
        expand(parts[0], List.of(), names).forEach(text -> forms.add(new Form(text, tolerance)));
      }
    }
    return forms;
  }

  private static Stream<String> expand(
      String pattern, List<String> chosen, Map<String, List<String>> names) {
    Matcher open = CHOICE.matcher(pattern);
    if (!open.find()) {
      return Stream.of(
          REPEAT.matcher(pattern).replaceAll(r -> chosen.get(Integer.parseInt(r.group(1)) - 1)));
    }
    String before = pattern.substring(0, open.start());
    String after = pattern.substring(open.end());
    return choices(open.group(1), names).stream()
        .flatMap(
            choice ->
                expand(
                    before + choice + after,
                    Stream.concat(chosen.stream(), Stream.of(choice)).toList(),
                    names));
  }

  private static List<String> choices(String list, Map<String, List<String>> names) {
    return Arrays.stream(list.split(",", -1))
        .flatMap(choice -> names.getOrDefault(choice, List.of(choice)).stream())
        .toList();
  }
}
