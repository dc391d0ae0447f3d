package dev.warpjar.fake;

import static dev.warpjar.ptx.report.Json.quoted;

import dev.warpjar.ptx.report.Metric;
import dev.warpjar.ptx.report.Report;
import dev.warpjar.ptx.report.SourceMap;
import dev.warpjar.ptx.report.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What kernels did on the fake, as totals that a test can assert on. Only plain and matrix loads
 * and stores are counted. Sectors and conflicts equal Nsight Compute's wherever ptxas keeps the
 * PTX's accesses as they are. Immutable.
 */
public final class Counts {
  private static final Map<Metric, String> NAMES =
      new EnumMap<>(
          Map.of(
              Metric.LOAD_SECTORS,
              "globalLoadSectors",
              Metric.NEEDED_LOAD_SECTORS,
              "neededLoadSectors",
              Metric.STORE_SECTORS,
              "globalStoreSectors",
              Metric.NEEDED_STORE_SECTORS,
              "neededStoreSectors",
              Metric.LOAD_CONFLICTS,
              "sharedLoadConflicts",
              Metric.STORE_CONFLICTS,
              "sharedStoreConflicts",
              Metric.DIVERGENT_BRANCHES,
              "divergentBranches",
              Metric.LOCAL_BYTES,
              "localBytes"));

  private final Tally tally;

  Counts(Tally tally) {
    this.tally = tally;
  }

  /** Lists the C++ names of the kernels that have run. */
  public List<String> kernels() {
    return List.copyOf(tally.kernels());
  }

  /**
   * Returns the part of one of the {@link #kernels}.
   *
   * @throws IllegalArgumentException if no such kernel has run, so that no assertion passes for
   *     that
   */
  public Counts of(String kernel) {
    if (!tally.kernels().contains(kernel)) {
      throw new IllegalArgumentException(
          "No kernel %s has run. Synchronize first, and name one of %s."
              .formatted(kernel, kernels()));
    }
    return new Counts(tally.where(kernel::equals, _ -> true));
  }

  /**
   * Returns the part of one line.
   *
   * @param file its path below the source folder
   * @throws IllegalArgumentException if there is no code there
   */
  public Counts at(String file, int line) {
    Tally part = tally.where(_ -> true, new Tally.Line(file, line)::equals);
    if (part.lines().isEmpty()) {
      throw new IllegalArgumentException(
          "There is no code at %s:%d. Check the line, and compile with -lineinfo."
              .formatted(file, line));
    }
    return new Counts(part);
  }

  /** Counts the sectors of 32 bytes that each warp's loads from global memory touched. */
  public long globalLoadSectors() {
    return tally.total(Metric.LOAD_SECTORS);
  }

  /** Counts the sectors that the same bytes would fill, if each warp had them side by side. */
  public long neededLoadSectors() {
    return tally.total(Metric.NEEDED_LOAD_SECTORS);
  }

  /** As {@link #globalLoadSectors}, for stores. */
  public long globalStoreSectors() {
    return tally.total(Metric.STORE_SECTORS);
  }

  /** As {@link #neededLoadSectors}, for stores. */
  public long neededStoreSectors() {
    return tally.total(Metric.NEEDED_STORE_SECTORS);
  }

  /**
   * Counts the further turns that loads took because threads met in a bank. For {@code ldmatrix} it
   * is an estimate.
   */
  public long sharedLoadConflicts() {
    return tally.total(Metric.LOAD_CONFLICTS);
  }

  /** As {@link #sharedLoadConflicts}, for stores. */
  public long sharedStoreConflicts() {
    return tally.total(Metric.STORE_CONFLICTS);
  }

  /** Estimates how often a branch split a warp. ptxas turns short branches into predicates. */
  public long divergentBranches() {
    return tally.total(Metric.DIVERGENT_BRANCHES);
  }

  /** Estimates the bytes moved to and from local memory. It lacks the spills, which ptxas adds. */
  public long localBytes() {
    return tally.total(Metric.LOCAL_BYTES);
  }

  /**
   * Returns the totals as a JSON object, with those of each line that has any under {@code lines}.
   */
  public String json() {
    String lines =
        tally.lines().stream()
            .filter(line -> NAMES.keySet().stream().anyMatch(metric -> line.count(metric) > 0))
            .map(
                it ->
                    "    {\"file\": "
                        + quoted(it.line.file())
                        + ", \"line\": "
                        + it.line.number()
                        + ", "
                        + fields(it::count, ", ")
                        + "}")
            .collect(Collectors.joining(",\n"));
    return "{\n  "
        + fields(tally::total, ",\n  ")
        + ",\n  \"estimates\": [\"divergentBranches\", \"localBytes\""
        + (tally.total(Metric.ESTIMATED_ACCESSES) > 0
            ? ", \"sharedLoadConflicts\", \"sharedStoreConflicts\""
            : "")
        + "],\n  \"lines\": [\n"
        + lines
        + "\n  ]\n}\n";
  }

  private static String fields(ToLongFunction<Metric> count, String separator) {
    return NAMES.entrySet().stream()
        .map(it -> quoted(it.getValue()) + ": " + count.applyAsLong(it.getKey()))
        .collect(Collectors.joining(separator));
  }

  /**
   * Returns the coverage of lines and branches as LCOV.
   *
   * @param sources folders that hold the sources, or the file that was compiled or loaded
   */
  public String lcov(Path... sources) {
    return report(sources).lcov();
  }

  /**
   * Returns a page with the sources, their coverage and counts, and what to try. It takes what
   * {@link #lcov} does.
   */
  public String html(Path... sources) throws IOException {
    return report(sources).html();
  }

  private Report report(Path[] sources) {
    List<Path> paths = Stream.of(sources).map(Path::toAbsolutePath).toList();
    var search =
        Report.searching(
            paths.stream().map(it -> Files.isDirectory(it) ? it : it.resolveSibling("")).toList());
    boolean hasSourceLines =
        tally.lines().stream().anyMatch(it -> !it.line.file().equals(SourceMap.PTX));
    return new Report(
        tally,
        name ->
            name.equals(SourceMap.PTX)
                ? paths.stream().filter(it -> !hasSourceLines && !Files.isDirectory(it)).findFirst()
                : search.apply(name).or(() -> Optional.of(Path.of(name))));
  }
}
