package dev.warpjar.ptx.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Ties an area's files to the class that was generated with them. Each kernel, variable and
 * constant has a hash of all that the class assumes of it. The class holds the hashes, and the area
 * a file of them with their names.
 */
public final class Fingerprints {
  /** The file beside the manifest. */
  public static final String FILE_NAME = "fingerprints.txt";

  private static final String HEADER = "warpjar-fingerprints 1";
  private static final int DIGITS = 12;
  private static final int NAMES_SHOWN = 5;

  private Fingerprints() {}

  /** Returns the hash of a declaration's text. */
  public static String of(String declaration) {
    return Sha256.of(declaration.getBytes(UTF_8)).substring(0, DIGITS);
  }

  /** Returns the file for names by their hashes. */
  public static String write(Map<String, String> names) {
    StringBuilder text = new StringBuilder(HEADER + "\n");
    names.forEach((hash, name) -> text.append(hash).append(' ').append(name).append('\n'));
    return text.toString();
  }

  /**
   * Checks that a file has each hash in a class's lines. It may have more.
   *
   * @throws IllegalArgumentException if it lacks one, or is of another format
   */
  public static void check(String file, List<String> linesOfClass) {
    List<String> lines = file.replace("\uFEFF", "").lines().toList();
    if (lines.isEmpty() || !lines.getFirst().equals(HEADER)) {
      throw new IllegalArgumentException(
          FILE_NAME
              + " does not start with '"
              + HEADER
              + "': build the area again, or upgrade Warpjar");
    }
    Set<String> missing = new HashSet<>();
    for (String line : linesOfClass) {
      missing.addAll(List.of(line.split(" ", -1)));
    }
    List<String> changed = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      if (line.length() > DIGITS
          && !missing.remove(line.substring(0, DIGITS))
          && changed.size() < NAMES_SHOWN) {
        changed.add(line.substring(DIGITS + 1));
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalArgumentException(
          "its class was generated for other declarations than its kernels were compiled from"
              + (changed.isEmpty() ? "" : " (see " + String.join(", ", changed) + ")")
              + ": compile the generated Java again, and package both from one build");
    }
  }
}
