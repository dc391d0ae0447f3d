package dev.warpjar.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some races as one Markdown table, with their targets and whether each was met. */
public final class Summary {
  private final String subject;
  private final List<String> contenders;
  private final List<Row> rows = new ArrayList<>();

  private record Row(Standings standings, List<Verdict> verdicts) {}

  Summary(String subject, List<String> contenders) {
    this.subject = subject;
    this.contenders = contenders;
  }

  /** Adds a race, and judges the table's subject in it. */
  public void add(Standings standings, Target target) {
    add(standings, List.of(target.judge(standings, subject)));
  }

  public void add(Standings standings, List<Verdict> verdicts) {
    rows.add(new Row(standings, verdicts));
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  Stream<Verdict> verdicts() {
    return rows.stream().flatMap(row -> row.verdicts.stream());
  }

  /** Returns the table. A contender that was in none of its races has no column. */
  @Override
  public String toString() {
    List<String> columns =
        contenders.stream()
            .filter(name -> rows.stream().anyMatch(row -> row.standings.has(name)))
            .toList();
    List<String> heads = new ArrayList<>(List.of("Work", "Unit"));
    heads.addAll(columns);
    Collections.addAll(heads, "Target", subject + " is");
    StringBuilder text = new StringBuilder(line(heads));
    text.append("|---".repeat(heads.size())).append("|\n");
    for (Row row : rows) {
      Standings standings = row.standings;
      List<String> cells = new ArrayList<>(List.of(standings.title(), standings.unit().name()));
      columns.forEach(name -> cells.add(standings.has(name) ? standings.figure(name) : ""));
      Collections.addAll(cells, each(row, Verdict::target), each(row, Verdict::outcome));
      text.append(line(cells));
    }
    return text.toString();
  }

  private static String each(Row row, Function<Verdict, String> words) {
    return row.verdicts.stream().map(words).collect(joining("; "));
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
