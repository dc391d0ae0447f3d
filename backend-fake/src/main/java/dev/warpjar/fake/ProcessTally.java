package dev.warpjar.fake;

import dev.warpjar.ptx.report.Tally;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * With {@code -Dwarpjar.fake.tallies=FOLDER}, all fakes of a JVM count, and it leaves a file there
 * as it ends.
 */
final class ProcessTally {
  private static final Map<String, Tally> BY_FOLDER = new ConcurrentHashMap<>();

  private ProcessTally() {}

  static Optional<Tally> ifAsked() {
    String folder = System.getProperty("warpjar.fake.tallies", "");
    return folder.isBlank()
        ? Optional.empty()
        : Optional.of(BY_FOLDER.computeIfAbsent(folder, ProcessTally::start));
  }

  private static Tally start(String name) {
    Path folder = Path.of(name);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The system property warpjar.fake.tallies is '%s'. Set it to a folder that can be written."
              .formatted(name),
          e);
    }
    Tally tally = new Tally();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> write(tally, folder), "warpjar-tally"));
    return tally;
  }

  private static void write(Tally tally, Path folder) {
    try (Writer out =
        Files.newBufferedWriter(folder.resolve(UUID.randomUUID() + Tally.EXTENSION))) {
      tally.write(out);
    } catch (IOException e) {
      System.err.println("Cannot write the fake's counts in " + folder + ": " + e);
    }
  }
}
