package dev.warpjar.runtime.stream;

import dev.warpjar.model.Dim3;
import dev.warpjar.runtime.context.Events;
import java.util.ArrayList;
import java.util.List;

/**
 * A stream's last launches, for the report of a fault. They are written under its lock and read
 * without it, since the reader may hold another stream's; a torn entry only blurs a report.
 */
public final class RecentLaunches {

  private static final int KEPT = 4;
  private static final Dim3 NO_SHAPE = Dim3.of(0);

  private final String[] kernels = new String[KEPT];
  private final Dim3[] grids = new Dim3[KEPT];
  private final Dim3[] blocks = new Dim3[KEPT];
  private int next;

  @SuppressWarnings("ReferenceEquality")
  public void add(String kernel, Dim3 grid, Dim3 block) {
    int slot = next++ & (KEPT - 1);
    // Under G1, storing a reference in an old object costs a fence even if nothing changes.
    if (kernels[slot] != kernel || grids[slot] != grid || blocks[slot] != block) {
      kernels[slot] = kernel;
      grids[slot] = grid;
      blocks[slot] = block;
    }
  }

  public void addGraph() {
    add(Events.GRAPH, NO_SHAPE, NO_SHAPE);
  }

  List<String> describe() {
    List<String> launches = new ArrayList<>();
    for (int i = 0, oldest = next; i < KEPT; i++) {
      int slot = (oldest + i) & (KEPT - 1);
      if (Events.GRAPH.equals(kernels[slot])) {
        launches.add(Events.GRAPH);
      } else if (kernels[slot] != null) {
        launches.add(kernels[slot] + ", grid " + grids[slot] + ", block " + blocks[slot]);
      }
    }
    return launches;
  }
}
