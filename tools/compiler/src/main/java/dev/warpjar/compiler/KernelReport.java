package dev.warpjar.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.ptx.report.Coverage;
import dev.warpjar.ptx.report.Report;
import dev.warpjar.ptx.report.SourceMap;
import dev.warpjar.ptx.report.Tally;
import dev.warpjar.ptx.syntax.PtxModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns what the fake has counted in a run of tests into LCOV and a page, and holds coverage to a
 * minimum.
 */
public final class KernelReport {
  /** The system property that makes a JVM's fakes count, and names the folder for that. */
  public static final String PROPERTY = "warpjar.fake.tallies";

  private final Path tallies;
  private final List<Path> sources = new ArrayList<>();
  private final List<Path> areas = new ArrayList<>();
  private double leastOfLines;
  private double leastOfBranches;

  private KernelReport(Path tallies) {
    this.tallies = tallies;
  }

  /** Starts a report on the folder that {@link #PROPERTY} named. */
  public static KernelReport of(Path tallies) {
    return new KernelReport(tallies);
  }

  /** Removes what earlier runs have counted. */
  public void clear() {
    try {
      for (Path file : filesIn(tallies, Tally.EXTENSION)) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new BuildException("cannot clear " + tallies + " (" + e + "): check its permissions");
    }
  }

  /** Adds a folder of sources or headers. Lines of other files are left out. */
  public KernelReport sourceDirectory(Path folder) {
    sources.add(folder);
    return this;
  }

  /** Adds a folder of built areas, so that those which no test has loaded count as not covered. */
  public KernelReport resourceDirectory(Path folder) {
    areas.add(folder);
    return this;
  }

  /** Sets the shares of lines and of branches that must have run, from 0 to 1. */
  public KernelReport minimum(double ofLines, double ofBranches) {
    if (!(Math.min(ofLines, ofBranches) >= 0 && Math.max(ofLines, ofBranches) <= 1)) {
      throw new BuildException("a minimum of coverage is a share: give 0 to 1, such as 0.8");
    }
    leastOfLines = ofLines;
    leastOfBranches = ofBranches;
    return this;
  }

  /**
   * Writes {@code lcov.info} and {@code index.html} in a folder, and returns a line that sums them
   * up.
   *
   * @throws BuildException after that, if the coverage is below a minimum
   */
  public String write(Path folder) {
    try {
      Report report = new Report(read(), Report.searching(sources));
      Coverage coverage = report.coverage();
      if (coverage.lines() == 0) {
        throw new BuildException(
            "no kernel has lines in %s: add -lineinfo to nvccArgs".formatted(sources));
      }
      Files.createDirectories(folder);
      Files.writeString(folder.resolve("lcov.info"), report.lcov());
      Path page = Files.writeString(folder.resolve("index.html"), report.html());
      String summary = "the tests cover %s of the kernels; see %s".formatted(coverage, page);
      if (coverage.ofLines() < leastOfLines || coverage.ofBranches() < leastOfBranches) {
        throw new BuildException(
            "%s. The minimum is %s of lines and %s of branches: test more, or lower it"
                .formatted(summary, leastOfLines, leastOfBranches));
      }
      return summary;
    } catch (IOException e) {
      throw new BuildException(
          "cannot make the report (" + e + "): check the folders and the disk");
    }
  }

  private Tally read() throws IOException {
    Tally tally = new Tally();
    for (Path file : filesIn(tallies, Tally.EXTENSION)) {
      try {
        tally.addWritten(Files.readAllLines(file));
      } catch (IllegalArgumentException e) {
        throw new BuildException(
            "cannot read %s, since %s: run the tests again".formatted(file, e.getMessage()));
      }
    }
    for (Path folder : areas) {
      for (Path file : filesIn(folder, ".ptx")) {
        if (file.resolveSibling("").toString().endsWith(".warpjar-area")) {
          new SourceMap(PtxModule.parse(new String(Files.readAllBytes(file), UTF_8)), 0)
              .declareIn(tally);
        }
      }
    }
    return tally;
  }

  private static List<Path> filesIn(Path folder, String extension) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(extension)).toList();
    }
  }
}
