package dev.warpjar.ptx.report;

import java.util.stream.Collectors;

/** Keeps a user's text a string in JSON. */
public final class Json {
  private Json() {}

  public static String quoted(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? "\\u%04x".formatted(c)
                    : Character.toString(c))
        .collect(Collectors.joining("", "\"", "\""));
  }
}
