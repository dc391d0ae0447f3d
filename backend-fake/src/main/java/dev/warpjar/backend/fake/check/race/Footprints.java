package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.memory.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The last commands that used one global page. The page's monitor guards it. */
public final class Footprints {
  private static final int KEPT = 8;
  private static final int KEPT_PER_STREAM = 4;

  private final int pageBytes;
  private final LongConsumer onHeapChange;
  private final List<Footprint> recent = new ArrayList<>(0);

  private Footprints(int pageBytes, LongConsumer onHeapChange) {
    this.pageBytes = pageBytes;
    this.onHeapChange = onHeapChange;
  }

  /** Returns those of a page, which start with the uses that it had while it was uniform. */
  public static Footprints of(Page page) {
    if (page.notes instanceof Footprints known) {
      return known;
    }
    Footprints footprints = new Footprints(page.bytes.length, page.onHeapChange);
    if (page.notes instanceof WholePageUses uses) {
      uses.copyTo(footprints, page.bytes.length);
    }
    page.notes = footprints;
    return footprints;
  }

  /** Tells whether a command was the last to start using the page. */
  boolean isLatest(Ticket ticket) {
    return !recent.isEmpty() && recent.getLast().ticket == ticket;
  }

  /** Returns a command's footprint, which starts empty. */
  public Footprint of(Ticket ticket) {
    for (int i = recent.size() - 1; i >= 0; i--) {
      if (recent.get(i).ticket == ticket) {
        return recent.get(i);
      }
    }
    makeRoom(ticket.stream);
    Footprint added = new Footprint(ticket, pageBytes, onHeapChange);
    for (Footprint other : recent) {
      if (!ticket.follows(other.ticket)) {
        added.rivals.add(other);
        other.rivals.add(added);
      }
    }
    recent.add(added);
    return added;
  }

  /** Returns the first conflict of a use with the kernels that a launch overlaps, or null. */
  Footprint.@Nullable Clash findOverlap(Ticket ticket, Footprint.Use use, int offset, int length) {
    for (Footprint other : recent) {
      Footprint.Clash clash =
          ticket.overlapped().contains(other.ticket)
              ? other.findOverlap(use, offset, length)
              : null;
      if (clash != null) {
        return clash;
      }
    }
    return null;
  }

  private void makeRoom(int stream) {
    int ofStream = 0;
    for (Footprint footprint : recent) {
      ofStream += footprint.ticket.stream == stream ? 1 : 0;
    }
    boolean dropsOwn = ofStream >= KEPT_PER_STREAM;
    for (int i = 0; i < recent.size() && (dropsOwn || recent.size() >= KEPT); i++) {
      Footprint old = recent.get(i);
      // A running launch's footprint holds the flags that order its threads.
      if (dropsOwn ? old.ticket.stream == stream : old.flags == null) {
        recent.remove(i);
        old.rivals.forEach(rival -> rival.rivals.remove(old));
        old.rivals.clear();
        onHeapChange.accept(-old.heapBytes());
        return;
      }
    }
  }
}
