package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The compiler's own files. Each has a version of its own, and every earlier one can be read. */
enum Format {
  STAMP("warpjar-stamp", 1),
  /** Version 2 added targets, constants, Java names, and where a declaration comes from. */
  SIGNATURES("warpjar-signatures", 2),

  OUTPUTS("warpjar-outputs", 1);

  final String word;
  final int version;

  Format(String word, int version) {
    this.word = word;
    this.version = version;
  }

  /**
   * Returns the version that a file's first line gives.
   *
   * @throws IllegalArgumentException if it names another format, or a later version
   */
  int versionOf(byte[] content) {
    String first = new String(content, UTF_8).lines().findFirst().orElse("");
    if (!first.matches(word + " [1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "it does not start with '%s %s', so it is damaged".formatted(word, version));
    }
    int found = Integer.parseInt(first.substring(word.length() + 1));
    if (found > version) {
      throw new IllegalArgumentException(
          "it is '%s' from a later Warpjar, and this one reads up to %s: upgrade Warpjar"
              .formatted(first, version));
    }
    return found;
  }
}
