package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.machine.Grid;
import org.jspecify.annotations.Nullable;

/** What the search for races knows about one shared variable of a resident block. */
final class SharedHistory {
  final Flags flags;
  private final Grid grid;
  private final int bytes;
  private @Nullable AccessHistory history;
  private @Nullable CopiesInFlight copies;

  SharedHistory(Grid grid, int bytes) {
    this.grid = grid;
    this.bytes = bytes;
    flags = new Flags(grid::reserve);
  }

  /** Prepares for another block. Old stamps may stay while the time goes on. */
  void restart(boolean timeRestarts) {
    flags.clear();
    history = timeRestarts ? null : history;
    if (copies != null) {
      copies.clear();
    }
  }

  AccessHistory history() {
    if (history == null) {
      history = new AccessHistory(bytes, true, grid::reserve);
    }
    return history;
  }

  boolean hasCopies() {
    return copies != null;
  }

  CopiesInFlight copies() {
    if (copies == null) {
      grid.reserve((long) bytes * CopiesInFlight.HEAP_BYTES_PER_BYTE);
      copies = new CopiesInFlight(bytes);
    }
    return copies;
  }
}
