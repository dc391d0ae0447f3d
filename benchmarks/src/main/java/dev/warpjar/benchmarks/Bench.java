package dev.warpjar.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a benchmark works with: its output, a folder for the run, and the user's choices. */
public final class Bench implements AutoCloseable {
  private final PrintWriter out;
  private final double effort;
  private final Pattern titles;
  private final Path folder;

  Bench(PrintWriter out, double effort, Pattern titles) throws IOException {
    this.out = out;
    this.effort = effort;
    this.titles = titles;
    this.folder = Files.createTempDirectory("warpjar-benchmarks-");
  }

  public PrintWriter out() {
    return out;
  }

  /** Tells whether the user's {@code --only} admits a race of this title. */
  public boolean wants(String title) {
    return titles.matcher(title).find();
  }

  /** Runs a race for about this long, times the user's {@code --effort}, and prints it. */
  public Standings run(Race race, Duration duration) {
    Standings standings = race.run(Duration.ofNanos((long) (duration.toNanos() * effort)));
    out.println(standings.table());
    return standings;
  }

  /** Returns a path in a folder that is deleted after the run. */
  public Path file(String name) {
    return folder.resolve(name);
  }

  /** Copies a resource from beside a class into that folder. */
  public Path unpack(Class<?> neighbour, String name) throws IOException {
    try (InputStream bytes = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      Files.copy(bytes, file(name), StandardCopyOption.REPLACE_EXISTING);
    }
    return file(name);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
