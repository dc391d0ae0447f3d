package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.check.race.Footprint.Clash;
import dev.warpjar.backend.fake.check.race.Footprint.Use;
import dev.warpjar.backend.fake.memory.UniformPage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@link Footprints} while every command has used all of a page. It is immutable, so
 * that pages can share it.
 *
 * @param readers those since the last write, less any that a later reader follows
 */
public record WholePageUses(@Nullable Ticket writer, List<Ticket> readers) {
  private static final WholePageUses NONE = new WholePageUses(null, List.of());

  private static final int READERS_KEPT = 7;

  public static WholePageUses of(UniformPage page) {
    return page.notes() instanceof WholePageUses uses ? uses : NONE;
  }

  /** Returns a command that conflicts with another's use of the page, or null. */
  public @Nullable Clash findClash(Ticket ticket, boolean writes) {
    if (writer != null && !ticket.follows(writer)) {
      return Clash.of(0, ticket, writer, true);
    }
    for (Ticket reader : readers) {
      if (writes && !ticket.follows(reader)) {
        return Clash.of(0, ticket, reader, false);
      }
    }
    return null;
  }

  public WholePageUses plus(Ticket ticket, boolean writes) {
    if (writes) {
      return new WholePageUses(ticket, List.of());
    }
    List<Ticket> kept = new ArrayList<>(readers);
    kept.removeIf(ticket::follows);
    if (kept.size() == READERS_KEPT) {
      kept.removeFirst();
    }
    kept.add(ticket);
    return new WholePageUses(writer, kept);
  }

  /** Tells these uses to the empty footprints of a page. */
  public void copyTo(Footprints footprints, int pageBytes) {
    if (writer != null) {
      footprints.of(writer).bytes(Use.WRITE).setRange(0, pageBytes, true);
    }
    readers.forEach(reader -> footprints.of(reader).bytes(Use.READ).setRange(0, pageBytes, true));
  }
}
