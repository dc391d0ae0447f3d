package dev.warpjar.ptx.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A report as HTML: the worst lines with advice, and then each source file with its counts. */
final class ReportPage {
  private static final int MOST_ADVICE = 20;
  private static final String START =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>Kernel report</title><style>
      body { font: 15px/1.45 system-ui, sans-serif; margin: 1.5em 2em; color: #1c2024; background: #fff }
      h2 { margin: 1.2em 0 .3em } a { color: #0b57d0 } li { margin: .7em 0; max-width: 64em } .note { color: #555 }
      code, td { font: 13px/1.5 ui-monospace, monospace } li code { display: block; background: #f2f3f5; padding: .1em .5em }
      table { border-collapse: collapse } th { font-size: 13px; position: sticky; top: 0; background: #fff }
      td, th { padding: 0 .7em; text-align: right; white-space: pre } td:last-child, th:last-child { text-align: left }
      .run { background: #e6f6e6 } .partly { background: #fff5cc } .never { background: #fde1e1 }
      .slow { color: #b3261e; font-weight: bold } tr:target { outline: 2px solid #0b57d0 }
      </style></head><body><h1>Kernel report</h1>
      """;
  private static final String HEADS =
      """
      <table><tr><th>Line<th>Threads<th>Branches<th>Sectors read<br>/ needed<th>Sectors written<br>/ needed\
      <th>Bank<br>conflicts<th>Warps<br>split<th>Local<br>bytes<th>Source
      """;

  private final Report report;
  private final Map<Path, List<String>> sources = new LinkedHashMap<>();
  private final StringBuilder page = new StringBuilder(START);

  ReportPage(Report report) throws IOException {
    this.report = report;
    for (Path file : report.files.keySet()) {
      sources.put(
          file,
          Files.isRegularFile(file)
              ? new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").lines().toList()
              : List.of());
    }
  }

  String html() {
    page.append("<p>The run covered ")
        .append(report.coverage())
        .append(".</p>\n<h2>Worst lines first</h2>\n");
    appendAdvice();
    int index = 0;
    for (var file : report.files.entrySet()) {
      appendFile(index++, file.getKey(), file.getValue());
    }
    return page.append(
            "<p class=note>A red line never ran. A yellow one has a condition that went only one way. ~ marks an estimate.</p></body></html>\n")
        .toString();
  }

  private void appendAdvice() {
    record Item(int index, Path file, Advice advice) {}
    List<Item> items = new ArrayList<>();
    int index = 0;
    for (var file : report.files.entrySet()) {
      for (Advice advice :
          file.getValue().stream().flatMap(line -> Advice.of(line).stream()).toList()) {
        items.add(new Item(index, file.getKey(), advice));
      }
      index++;
    }
    items.sort(Comparator.comparingDouble(item -> -item.advice.cost()));
    page.append(items.isEmpty() ? "<p>No line wastes memory traffic or splits a warp.</p>" : "")
        .append("<ol>\n");
    for (Item item : items.subList(0, Math.min(items.size(), MOST_ADVICE))) {
      int number = item.advice.at().line.number();
      page.append(
          "<li><a href=\"#f%s-%s\">%s:%s</a> in %s<code>%s</code><b>%s</b> %s\n"
              .formatted(
                  item.index,
                  number,
                  escaped(report.names.getOrDefault(item.file, "")),
                  number,
                  escaped(String.join(", ", item.advice.kernels())),
                  escaped(source(item.file, number).strip()),
                  item.advice.fault(),
                  item.advice.remedy()));
    }
    page.append("</ol>\n");
  }

  private String source(Path file, int number) {
    List<String> lines = sources.getOrDefault(file, List.of());
    return number >= 1 && number <= lines.size() ? lines.get(number - 1) : "";
  }

  private void appendFile(int index, Path file, List<LineReport> lines) {
    page.append("<h2>")
        .append(escaped(report.names.getOrDefault(file, "")))
        .append("</h2><p class=note>")
        .append(Coverage.of(lines))
        .append("</p>\n")
        .append(HEADS);
    Map<Integer, String> rows = new TreeMap<>();
    IntStream.rangeClosed(1, sources.getOrDefault(file, List.of()).size())
        .forEach(number -> rows.put(number, "><td>" + number + "<td colspan=7>"));
    lines.forEach(line -> rows.put(line.line.number(), row(line)));
    rows.forEach(
        (number, row) ->
            page.append(
                "<tr id=f%s-%s%s<td>%s</tr>\n"
                    .formatted(index, number, row, escaped(source(file, number)))));
    page.append("</table>\n");
  }

  private static String row(LineReport line) {
    Coverage coverage = Coverage.of(List.of(line));
    long conflicts = line.count(Metric.LOAD_CONFLICTS) + line.count(Metric.STORE_CONFLICTS);
    return " class="
        + (!line.hasRun() ? "never" : coverage.ofBranches() < 1 ? "partly" : "run")
        + "><td>"
        + line.line.number()
        + "<td>"
        + number(line.count(Metric.THREADS))
        + "<td>"
        + (coverage.ways() == 0 ? "" : coverage.waysTaken() + " of " + coverage.ways())
        + sectors(line.count(Metric.LOAD_SECTORS), line.count(Metric.NEEDED_LOAD_SECTORS))
        + sectors(line.count(Metric.STORE_SECTORS), line.count(Metric.NEEDED_STORE_SECTORS))
        + "<td class=slow>"
        + unlessZero(conflicts, line.count(Metric.ESTIMATED_ACCESSES) > 0)
        + "<td>"
        + unlessZero(line.count(Metric.DIVERGENT_BRANCHES), true)
        + "<td>"
        + unlessZero(line.count(Metric.LOCAL_BYTES), true);
  }

  private static String sectors(long moved, long needed) {
    return moved == 0
        ? "<td>"
        : (moved > needed ? "<td class=slow>" : "<td>") + number(moved) + " / " + number(needed);
  }

  private static String unlessZero(long count, boolean isEstimate) {
    return count == 0 ? "" : (isEstimate ? "~" : "") + number(count);
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
