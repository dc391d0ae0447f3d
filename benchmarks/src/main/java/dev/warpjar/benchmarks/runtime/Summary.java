package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Standings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** All races as one Markdown table, with each target and whether it was met. */
final class Summary {
  private final StringBuilder text = new StringBuilder();

  Summary() {
    List<String> heads = new ArrayList<>(List.of("Work", "Unit"));
    heads.addAll(Field.NAMES);
    Collections.addAll(heads, "Target", "Warpjar ffm is");
    row(heads);
    text.append("|---".repeat(heads.size())).append("|\n");
  }

  void add(Standings standings, Target target) {
    List<String> cells = new ArrayList<>(List.of(standings.title(), standings.unit().name()));
    for (String name : Field.NAMES) {
      cells.add(standings.has(name) ? standings.figure(name) : "");
    }
    Collections.addAll(cells, target.describe(), target.verdict(standings));
    row(cells);
  }

  private void row(List<String> cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
