package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.AccessHistory;
import dev.warpjar.backend.fake.race.Flags;
import org.jspecify.annotations.Nullable;

/** One shared variable of a resident block, and what the checks know about it. */
final class SharedArray {
  final Page page;
  final Flags flags;

  private final Grid grid;
  private final boolean startsDefined;
  private @Nullable AccessHistory history;

  SharedArray(Grid grid, int variable) {
    this.grid = grid;
    flags = new Flags(grid::reserve);
    int size =
        variable == SharedLayout.DYNAMIC
            ? grid.request.dynamicSharedBytes()
            : grid.program.shared().size(variable);
    grid.reserve(size);
    page = new Page(Space.SHARED, SharedLayout.addressOf(variable), size);
    startsDefined = variable == SharedLayout.RESERVED;
  }

  /** Prepares the checks for another block. Old stamps may stay while the time goes on. */
  void restart(boolean timeRestarts) {
    page.defined.setRange(0, page.bytes.length, startsDefined);
    flags.clear();
    history = timeRestarts ? null : history;
  }

  AccessHistory history() {
    if (history == null) {
      history = new AccessHistory(page.bytes.length, true, grid::reserve);
    }
    return history;
  }
}
