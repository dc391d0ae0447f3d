package dev.warpjar.ptx.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Counts by kernel and line, and the ways that branches went. Tallies of tiers and of processes add
 * up.
 */
public final class Tally {
  public static final String EXTENSION = ".tally";

  private static final String HEADER = "warpjar-tally 1";

  private final Map<Key, long[]> counts = new HashMap<>();
  private final Map<Branch, long[]> branches = new HashMap<>();

  /** A line of a file, which is named as the PTX names it. */
  public record Line(String file, int number) {
    static final Comparator<Line> ORDER =
        Comparator.comparing(Line::file).thenComparingInt(Line::number);
  }

  /** One of the instructions that nvcc has made of a condition. */
  public record Branch(Line line, int column, int module, int instruction) {}

  private record Key(String kernel, Line line) {}

  public synchronized void add(String kernel, Line line, Metric metric, long amount) {
    counts
            .computeIfAbsent(new Key(kernel, line), _ -> new long[Metric.ALL.size()])[
            metric.index()] +=
        amount;
  }

  public synchronized void add(Branch branch, long taken, long passed) {
    long[] ways = branches.computeIfAbsent(branch, _ -> new long[2]);
    ways[0] += taken;
    ways[1] += passed;
  }

  /** Returns a copy of the part that passes two tests. Branches belong to no kernel. */
  public synchronized Tally where(Predicate<String> kernel, Predicate<Line> line) {
    Tally part = new Tally();
    counts.forEach(
        (key, numbers) -> {
          if (kernel.test(key.kernel) && line.test(key.line)) {
            part.counts.put(key, numbers.clone());
          }
        });
    branches.forEach(
        (branch, ways) -> {
          if (line.test(branch.line)) {
            part.branches.put(branch, ways.clone());
          }
        });
    return part;
  }

  /** Lists the kernels that have run. */
  public synchronized SortedSet<String> kernels() {
    return counts.keySet().stream()
        .map(Key::kernel)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public synchronized long total(Metric metric) {
    return counts.values().stream().mapToLong(numbers -> numbers[metric.index()]).sum();
  }

  /** Returns the lines that have code, in order. */
  public synchronized List<LineReport> lines() {
    Map<Line, LineReport> lines = new TreeMap<>(Line.ORDER);
    counts.forEach(
        (key, numbers) ->
            lines.computeIfAbsent(key.line, LineReport::new).add(key.kernel, numbers));
    branches.forEach(
        (branch, ways) ->
            lines
                .computeIfAbsent(branch.line, LineReport::new)
                .addBranch(branch.column, ways[0], ways[1]));
    return List.copyOf(lines.values());
  }

  /** Writes a row for each line of a kernel, and for each branch. Names are URL-encoded. */
  public synchronized void write(Writer out) throws IOException {
    out.write(HEADER + "\n");
    for (var each : counts.entrySet()) {
      out.write(
          "line "
              + text(each.getKey().line)
              + " "
              + URLEncoder.encode(each.getKey().kernel, UTF_8)
              + text(each.getValue()));
    }
    for (var each : branches.entrySet()) {
      Branch it = each.getKey();
      out.write(
          "branch "
              + text(it.line)
              + " "
              + it.column
              + " "
              + it.module
              + " "
              + it.instruction
              + text(each.getValue()));
    }
    out.write("end\n");
  }

  private static String text(Line line) {
    return URLEncoder.encode(line.file, UTF_8) + " " + line.number;
  }

  private static String text(long[] numbers) {
    return LongStream.of(numbers).mapToObj(it -> " " + it).collect(Collectors.joining()) + "\n";
  }

  /**
   * Adds what {@link #write} has written.
   *
   * @throws IllegalArgumentException if it is damaged, or of another version
   */
  public void addWritten(List<String> rows) {
    if (rows.size() < 2 || !rows.getFirst().equals(HEADER) || !rows.getLast().equals("end")) {
      throw new IllegalArgumentException("it is no whole tally of version 1");
    }
    for (String row : rows.subList(1, rows.size() - 1)) {
      String[] words = row.split(" ", -1);
      boolean isBranch = words[0].equals("branch");
      if (words.length != (isBranch ? 8 : 4 + Metric.ALL.size())) {
        throw new IllegalArgumentException("a row has " + words.length + " words");
      }
      Line line = new Line(URLDecoder.decode(words[1], UTF_8), Integer.parseInt(words[2]));
      if (isBranch) {
        add(
            new Branch(
                line,
                Integer.parseInt(words[3]),
                Integer.parseInt(words[4]),
                Integer.parseInt(words[5])),
            Long.parseLong(words[6]),
            Long.parseLong(words[7]));
      } else {
        Metric.ALL.forEach(
            metric ->
                add(
                    URLDecoder.decode(words[3], UTF_8),
                    line,
                    metric,
                    Long.parseLong(words[4 + metric.index()])));
      }
    }
  }
}
