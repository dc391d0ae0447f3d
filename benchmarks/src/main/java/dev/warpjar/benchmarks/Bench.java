package dev.warpjar.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a benchmark works with: its output, a folder for the run, and the user's choices. */
public final class Bench implements AutoCloseable {
  private final PrintWriter out;
  private final double effort;
  private final Pattern titles;
  private final Pattern contenders;
  private final Path folder;
  private final List<Summary> summaries = new ArrayList<>();

  Bench(PrintWriter out, double effort, Pattern titles, Pattern contenders) throws IOException {
    this.out = out;
    this.effort = effort;
    this.titles = titles;
    this.contenders = contenders;
    this.folder = Files.createTempDirectory("warpjar-benchmarks-");
  }

  public PrintWriter out() {
    return out;
  }

  /** Tells whether the user's {@code --only} admits a race of this title. */
  public boolean wants(String title) {
    return titles.matcher(title).find();
  }

  /** Tells whether the user's {@code --contenders} admits one of this name. */
  public boolean admits(String contender) {
    return contenders.matcher(contender).find();
  }

  /** Runs a race for about this long, times the user's {@code --effort}, and prints it. */
  public Standings run(Race race, Duration duration) {
    Standings standings = race.run(Duration.ofNanos((long) (duration.toNanos() * effort)));
    out.println(standings.table());
    return standings;
  }

  /** Starts a table, which is printed when the run ends. Its targets are for {@code subject}. */
  public Summary summary(String subject, List<String> columns) {
    summaries.add(new Summary(subject, columns));
    return summaries.getLast();
  }

  /** Prints every table, and counts the targets that were met. */
  void printSummaries() {
    summaries.stream().filter(table -> !table.isEmpty()).forEach(out::println);
    List<Verdict> all = summaries.stream().flatMap(Summary::verdicts).toList();
    if (!all.isEmpty()) {
      Stream<String> counts =
          Stream.of(Verdict.Result.values())
              .map(kind -> all.stream().filter(v -> v.result() == kind).count() + " " + kind.word);
      out.println("Targets: " + String.join(", ", counts.toList()));
    }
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
