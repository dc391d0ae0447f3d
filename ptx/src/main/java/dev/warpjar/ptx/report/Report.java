package dev.warpjar.ptx.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The lines of a tally, by the source files that they are in. */
public final class Report {
  final Map<Path, List<LineReport>> files = new TreeMap<>();
  final Map<Path, String> names = new HashMap<>();

  /** Takes what finds the file of a name. Lines of files that it does not find are left out. */
  public Report(Tally tally, Function<String, Optional<Path>> finder) {
    Map<String, List<LineReport>> byName =
        tally.lines().stream().collect(Collectors.groupingBy(it -> it.line.file()));
    byName.forEach(
        (name, lines) ->
            finder
                .apply(name)
                .ifPresent(
                    path -> {
                      files.put(path, lines);
                      names.put(
                          path,
                          name.equals(SourceMap.PTX) ? String.valueOf(path.getFileName()) : name);
                    }));
  }

  /** Finds a name in the first of some folders that has it. */
  public static Function<String, Optional<Path>> searching(List<Path> folders) {
    return name ->
        name.indexOf('\0') >= 0
            ? Optional.empty()
            : folders.stream()
                .map(folder -> folder.resolve(name).toAbsolutePath().normalize())
                .filter(Files::isRegularFile)
                .findFirst();
  }

  public Coverage coverage() {
    return Coverage.of(files.values().stream().flatMap(List::stream).toList());
  }

  public String lcov() {
    StringBuilder text = new StringBuilder();
    files.forEach(
        (path, lines) -> {
          text.append("TN:\nSF:").append(path.toString().replaceAll("\\R", " ")).append('\n');
          lines.forEach(line -> appendBranches(line, text));
          Coverage coverage = Coverage.of(lines);
          text.append("BRF:")
              .append(coverage.ways())
              .append("\nBRH:")
              .append(coverage.waysTaken())
              .append('\n');
          lines.forEach(
              it ->
                  text.append("DA:")
                      .append(it.line.number())
                      .append(',')
                      .append(it.count(Metric.THREADS))
                      .append('\n'));
          text.append("LF:")
              .append(coverage.lines())
              .append("\nLH:")
              .append(coverage.linesRun())
              .append("\nend_of_record\n");
        });
    return text.toString();
  }

  private static void appendBranches(LineReport line, StringBuilder text) {
    int block = 0;
    for (LineReport.Ways ways : line.conditions()) {
      String start = "BRDA:" + line.line.number() + "," + block++;
      text.append(start)
          .append(",0,")
          .append(ways.covered() == 0 ? "-" : ways.taken())
          .append('\n');
      text.append(start)
          .append(",1,")
          .append(ways.covered() == 0 ? "-" : ways.passed())
          .append('\n');
    }
  }

  /** Returns one page that needs no other file. It reads the sources. */
  public String html() throws IOException {
    return new ReportPage(this).html();
  }
}
