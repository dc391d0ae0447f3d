package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.warpjar.ptx.manifest.Sha256;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A compiled area with all that it was made from. The cache and the lock keep one in a folder,
 * whose stamp lists the settings and the hashes, and is written last.
 *
 * @param settings each setting's words, by its name
 * @param inputs each input's hash, by its name
 */
public record StampedArea(
    AreaFiles files, SortedMap<String, List<String>> settings, SortedMap<String, String> inputs) {

  private static final String STAMP = "stamp.txt";

  public void write(Path folder) {
    SortedMap<String, byte[]> all = new TreeMap<>(files.all());
    SortedMap<String, String> hashes = new TreeMap<>();
    all.forEach((name, content) -> hashes.put(name, Sha256.of(content)));
    all.put(STAMP, stamp(settings, inputs, hashes));
    Disk.mirrorSealed(folder, all, STAMP);
  }

  private static byte[] stamp(
      Map<String, List<String>> settings, Map<String, String> inputs, Map<String, String> files) {
    Rows rows = new Rows(Format.STAMP);
    settings.forEach(
        (name, words) -> {
          List<String> row = new ArrayList<>(List.of("setting", name));
          row.addAll(words);
          rows.add(row.toArray());
        });
    inputs.forEach((name, hash) -> rows.add("input", name, hash));
    files.forEach((name, hash) -> rows.add("file", name, hash));
    rows.add("end", Sha256.of(rows.toBytes()));
    return rows.toBytes();
  }

  /**
   * Reads a folder if it is whole, and made from these settings and today's inputs. Otherwise tells
   * {@code problems} every reason why not.
   */
  public static Optional<StampedArea> read(
      Path folder,
      SortedMap<String, List<String>> settings,
      Inputs current,
      Consumer<String> problems) {
    Path stampFile = folder.resolve(STAMP);
    if (!Files.isRegularFile(stampFile)) {
      problems.accept("missing: " + (Files.exists(folder) ? stampFile : folder));
      return Optional.empty();
    }
    SortedMap<String, List<String>> stamped = new TreeMap<>();
    SortedMap<String, String> inputs = new TreeMap<>();
    SortedMap<String, String> hashes = new TreeMap<>();
    byte[] stamp = Disk.tidy(Disk.readClean(stampFile));
    try {
      for (List<String> row : Rows.read(Format.STAMP, stamp)) {
        if (row.size() > 1 && row.getFirst().equals("setting")) {
          stamped.put(row.get(1), row.subList(2, row.size()));
        } else if (row.size() == 3) {
          (row.getFirst().equals("input") ? inputs : hashes).put(row.get(1), row.get(2));
        }
      }
      if (!endsWithItsHash(stamp)) {
        throw new IllegalArgumentException("it does not match its own hash");
      }
    } catch (IllegalArgumentException e) {
      problems.accept("edited: " + stampFile + " (" + e.getMessage() + ")");
      return Optional.empty();
    }
    List<String> found = new ArrayList<>();
    compareSettings(folder, stamped, settings, found);
    compareInputs(folder, inputs, current, found);
    AreaFiles files = readFiles(folder, hashes, found);
    if (found.isEmpty()) {
      files.checkVersions(folder, found);
    }
    found.forEach(problems);
    return Optional.of(new StampedArea(files, settings, inputs)).filter(_ -> found.isEmpty());
  }

  private static boolean endsWithItsHash(byte[] stamp) {
    String text = new String(stamp, ISO_8859_1);
    int last = text.lastIndexOf("\nend ") + 1;
    return text.substring(last).equals("end " + Sha256.of(Arrays.copyOf(stamp, last)) + "\n");
  }

  private static void compareSettings(
      Path folder,
      Map<String, List<String>> then,
      Map<String, List<String>> now,
      List<String> problems) {
    now.forEach(
        (name, words) -> {
          List<String> old = then.getOrDefault(name, List.of());
          if (!old.equals(words)) {
            problems.add(
                "stale: %s has %s %s, but now they are %s".formatted(folder, name, old, words));
          }
        });
  }

  private static void compareInputs(
      Path folder, Map<String, String> then, Inputs now, List<String> problems) {
    then.forEach(
        (name, hash) -> {
          String today = now.hash(name);
          if (!today.equals(hash) && !now.mayChange(name)) {
            String change =
                today.equals(Inputs.ABSENT)
                    ? "is gone"
                    : hash.equals(Inputs.ABSENT) ? "is new and hides a header" : "has changed";
            problems.add("stale: %s, since %s %s".formatted(folder, now.describe(name), change));
          }
        });
  }

  /**
   * Undoes what a commit hook does to blanks. PTX that release 0.1.0 locked ends in empty lines.
   */
  private static byte[] asItWas(byte[] text, String hash) {
    if (Sha256.of(text).equals(hash)) {
      return text;
    }
    return Stream.of(text, Disk.tidy(text))
        .map(it -> new String(it, ISO_8859_1).stripTrailing())
        .flatMap(
            bare ->
                IntStream.rangeClosed(0, 3)
                    .mapToObj(breaks -> (bare + "\n".repeat(breaks)).getBytes(ISO_8859_1)))
        .filter(it -> Sha256.of(it).equals(hash))
        .findFirst()
        .orElse(text);
  }

  private static AreaFiles readFiles(
      Path folder, Map<String, String> hashes, List<String> problems) {
    Map<String, byte[]> files = new TreeMap<>();
    for (String name : Disk.list(folder)) {
      Path file = folder.resolve(name);
      if (hashes.containsKey(name)) {
        byte[] content =
            AreaFiles.isCubin(name)
                ? Disk.read(file)
                : asItWas(Disk.readClean(file), hashes.getOrDefault(name, ""));
        files.put(name, content);
        if (!Sha256.of(content).equals(hashes.get(name))) {
          problems.add("edited: " + file);
        }
      } else if (!name.equals(STAMP) && !Disk.isHidden(name)) {
        problems.add("stray: " + file);
      }
    }
    hashes.keySet().stream()
        .filter(name -> !files.containsKey(name))
        .forEach(name -> problems.add("missing: " + folder + File.separator + name));
    return new AreaFiles(files);
  }
}
