package dev.warpjar.it.project;

import java.util.Collections;
import java.util.List;

/** Compares a page's code with its source, apart from indentation and blank lines. */
final class Excerpts {
  private static final String SKIP = "// ...";

  private Excerpts() {}

  /** Returns the first run of the excerpt's lines that the source lacks, or an empty list. */
  static List<String> missing(String excerpt, String source) {
    List<String> rest = lines(source);
    List<String> wanted = lines(excerpt);
    while (!wanted.isEmpty()) {
      int end = wanted.contains(SKIP) ? wanted.indexOf(SKIP) : wanted.size();
      List<String> run = wanted.subList(0, end);
      int at = Collections.indexOfSubList(rest, run);
      if (at < 0) {
        return run;
      }
      rest = rest.subList(at + run.size(), rest.size());
      wanted = wanted.subList(Math.min(end + 1, wanted.size()), wanted.size());
    }
    return List.of();
  }

  private static List<String> lines(String text) {
    return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }
}
