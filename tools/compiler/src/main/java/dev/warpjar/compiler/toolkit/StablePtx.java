package dev.warpjar.compiler.toolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out of nvcc's PTX what depends on the folder it was compiled in, or on chance. */
public final class StablePtx {
  /** A file's private namespace, mangled: a length, then hashes around the file's name. */
  private static final Pattern PRIVATE_NAMESPACE =
      Pattern.compile("([0-9]{2,3})(_GLOBAL__N__|_INTERNAL_)[0-9a-f]{8}_([0-9]{1,3})_");

  private static final Pattern FILE =
      Pattern.compile("(?m)^\\t?\\.file\\s+([0-9]+)\\s+\"((?:[^\"\\\\]|\\\\.)*+)\".*$");

  private StablePtx() {}

  static String of(String ptx, SourceRoots roots) {
    return FILE.matcher(withStableNames(ptx.replace("\r\n", "\n")))
        .replaceAll(
            file ->
                Matcher.quoteReplacement(
                    "\t.file\t%s \"%s\"".formatted(file.group(1), quoted(shortName(file, roots)))));
  }

  private static String shortName(MatchResult file, SourceRoots roots) {
    String path = unquoted(file.group(2));
    return roots
        .portableName(path)
        .map(name -> name.substring(name.indexOf('/') + 1))
        .orElseGet(() -> SourceRoots.slashed(Path.of(path).normalize()));
  }

  /** Returns the path of each {@code .file} directive by its number. */
  public static Map<Integer, String> files(String ptx) {
    Map<Integer, String> files = new HashMap<>();
    FILE.matcher(ptx)
        .results()
        .forEach(f -> files.put(Integer.valueOf(f.group(1)), unquoted(f.group(2))));
    return files;
  }

  private static String unquoted(String octalEscaped) {
    return new String(octalEscaped.translateEscapes().getBytes(ISO_8859_1), UTF_8);
  }

  private static String quoted(String path) {
    StringBuilder text = new StringBuilder();
    for (byte b : path.getBytes(UTF_8)) {
      boolean plain = b >= ' ' && b != '"' && b != '\\';
      text.append(plain ? Character.toString(b) : "\\%03o".formatted(b & 0xff));
    }
    return text.toString();
  }

  /** Gives private namespaces the fixed names that other compilers use. An area is one file. */
  public static String withStableNames(String text) {
    StringBuilder stable = new StringBuilder();
    Matcher name = PRIVATE_NAMESPACE.matcher(text);
    int from = 0;
    while (name.find(from)) {
      // The first of three digits may end the name before, as in ns2 + 36_GLOBAL__N__.
      int upToFileName = name.end() - name.start(2) + Integer.parseInt(name.group(3));
      String digits = name.group(1);
      int excess = Integer.parseInt(digits) - upToFileName;
      if (digits.length() == 3 && (digits.startsWith("0") || excess > 60)) {
        digits = digits.substring(1);
      }
      stable
          .append(text, from, name.start(2) - digits.length())
          .append(name.group(2).equals("_INTERNAL_") ? "9_INTERNAL" : "12_GLOBAL__N_1");
      from = Math.clamp(name.start(2) + Long.parseLong(digits), name.end(), text.length());
    }
    return stable.append(text, from, text.length()).toString();
  }
}
