package dev.warpjar.ptx.report;

import java.util.List;

/** How many lines have run, and how many ways out of conditions. */
public record Coverage(long linesRun, long lines, long waysTaken, long ways) {
  public static Coverage of(List<LineReport> lines) {
    List<LineReport.Ways> conditions =
        lines.stream().flatMap(line -> line.conditions().stream()).toList();
    return new Coverage(
        lines.stream().filter(LineReport::hasRun).count(),
        lines.size(),
        conditions.stream().mapToLong(LineReport.Ways::covered).sum(),
        2L * conditions.size());
  }

  public double ofLines() {
    return lines == 0 ? 1 : (double) linesRun / lines;
  }

  public double ofBranches() {
    return ways == 0 ? 1 : (double) waysTaken / ways;
  }

  /** It rounds down, so that 100% means all. */
  @Override
  public String toString() {
    return "%s of %s lines (%s%%) and %s of %s branches (%s%%)"
        .formatted(
            linesRun, lines, percent(linesRun, lines), waysTaken, ways, percent(waysTaken, ways));
  }

  private static long percent(long part, long all) {
    return all == 0 ? 100 : 100 * part / all;
  }
}
