package dev.warpjar.cli.run;

import dev.warpjar.fake.Counts;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files in which the fake reports on a run. */
final class ReportOptions {
  @Option(
      names = "--coverage",
      paramLabel = "FILE",
      description = "Run on the fake, and write the covered lines and branches as LCOV.")
  @Nullable Path coverage;

  @Option(
      names = "--counters",
      paramLabel = "FILE",
      description = "Run on the fake, and write sectors and bank conflicts as JSON.")
  @Nullable Path counters;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Run on the fake, and write both as a page, with what to try.")
  @Nullable Path page;

  List<Path> paths() {
    return Stream.of(coverage, counters, page).filter(Objects::nonNull).toList();
  }

  /** Returns the text for each of the paths. */
  List<String> texts(Backend backend, Path source) throws IOException {
    List<String> texts = new ArrayList<>();
    if (!paths().isEmpty() && backend instanceof FakeBackend fake) {
      Counts counts = fake.counts();
      if (coverage != null) {
        texts.add(counts.lcov(source));
      }
      if (counters != null) {
        texts.add(counts.json());
      }
      if (page != null) {
        texts.add(counts.html(source));
      }
    }
    return texts;
  }
}
