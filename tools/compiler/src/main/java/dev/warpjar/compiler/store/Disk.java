package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.warpjar.compiler.toolkit.SourceRoots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** File operations that leave no half-written file, and touch none that is right already. */
public final class Disk {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private Disk() {}

  public static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads text without what a checkout or an editor may add: CRLF and a byte-order mark. */
  public static byte[] readClean(Path file) {
    String text = new String(read(file), ISO_8859_1);
    int start = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
    return text.substring(start).replace("\r\n", "\n").getBytes(ISO_8859_1);
  }

  /**
   * Returns text as a commit hook would leave it: no blanks at the ends of lines, and one line
   * break at the end.
   */
  public static byte[] tidy(byte[] text) {
    String lines =
        new String(text, ISO_8859_1)
            .lines()
            .map(String::stripTrailing)
            .collect(Collectors.joining("\n"));
    return (lines.stripTrailing() + "\n").getBytes(ISO_8859_1);
  }

  static boolean holds(Path file, byte[] content) {
    return Files.isRegularFile(file) && Arrays.equals(read(file), content);
  }

  public static void write(Path file, byte[] content) {
    if (holds(file, content)) {
      return;
    }
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      try {
        Files.write(partial, content);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lists the files below a folder, which need not exist, by their paths within it. */
  public static List<String> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(Files::isRegularFile)
          .map(file -> SourceRoots.slashed(folder.relativize(file)))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells whether a path within a folder is an editor's or the system's, such as .DS_Store. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || name.contains("/.");
  }

  /** Deletes a file below {@code root}, and the folders that this leaves empty. */
  public static void delete(Path root, String name) {
    try {
      Files.deleteIfExists(root.resolve(name));
      for (Path up = Path.of(name).getParent(); up != null; up = up.getParent()) {
        String[] left = root.resolve(up).toFile().list();
        if (left == null || left.length > 0) {
          return;
        }
        Files.delete(root.resolve(up));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a folder that only the build writes to hold exactly these files. */
  public static void mirror(Path folder, Map<String, byte[]> files) {
    list(folder).stream().filter(n -> !files.containsKey(n)).forEach(n -> delete(folder, n));
    files.forEach((name, content) -> write(folder.resolve(name), content));
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Mirrors so that {@code seal}, one of the files, is there only while all of them are. */
  static void mirrorSealed(Path folder, Map<String, byte[]> files, String seal) {
    if (list(folder).size() == files.size()
        && files.entrySet().stream()
            .allMatch(file -> holds(folder.resolve(file.getKey()), file.getValue()))) {
      return;
    }
    delete(folder, seal);
    Map<String, byte[]> rest = new TreeMap<>(files);
    byte[] last = Objects.requireNonNull(rest.remove(seal));
    mirror(folder, rest);
    write(folder.resolve(seal), last);
  }
}
