package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.memory.Page;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the search for races knows about one shared variable of a resident block. */
final class SharedHistory {
  final Flags flags;
  final SharedOwner owner;
  private final Grid grid;
  private final int bytes;
  private @Nullable AccessHistory history;
  private @Nullable CopiesInFlight copies;

  /** Becomes the page's notes, where the cluster's other blocks find it too. */
  SharedHistory(SharedOwner owner, Page page) {
    this.owner = owner;
    grid = owner.block.grid;
    bytes = page.bytes.length;
    flags = new Flags(grid::reserve);
    page.notes = this;
  }

  static SharedHistory of(Page page) {
    return (SharedHistory) Objects.requireNonNull(page.notes);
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
