package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.memory.ByteSet;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The bytes of one global page that one command has used. The page's monitor guards it. */
public final class Footprint {
  /** How bytes were used. A strong read is none of these: polling across streams is no bug. */
  public enum Use {
    READ,
    NON_COHERENT_READ,
    /** A read by a block that has let the next kernel start. It counts as a read too. */
    LATE_READ,
    WRITE,
    STRONG_WRITE;

    boolean writes() {
      return this == WRITE || this == STRONG_WRITE;
    }

    boolean conflictsWith(Use other) {
      return (writes() || other.writes()) && (this != other || this == WRITE);
    }
  }

  private static final Use[] USES = Use.values();

  /** A byte that a command of another stream has used, with no order between the two. */
  public record Clash(int offset, Ticket other, boolean otherWrote, boolean inSameGraph) {
    static Clash of(int offset, Ticket ticket, Ticket other, boolean otherWrote) {
      return new Clash(offset, other, otherWrote, ticket.originStream == other.originStream);
    }

    /** Ends the sentence about an access that lacks a wait. */
    public String describe() {
      String where =
          inSameGraph
              ? "in another branch of the graph. Put both in one branch, or join the first before the second"
              : "on another stream. Record an event after the one that must be first, and make the other stream wait for it";
      return ", which %s %s %s"
          .formatted(other.description, otherWrote ? "writes" : "reads", where);
    }
  }

  final Ticket ticket;
  final List<Footprint> rivals = new ArrayList<>(0);

  // A running launch's knowledge of its own threads. Histories may be dropped from any thread.
  volatile @Nullable AccessHistory history;
  @Nullable Flags flags;
  int accessesToSkip;

  private final int pageBytes;
  private final LongConsumer onHeapChange;
  private final Map<Use, ByteSet> used = new EnumMap<>(Use.class);

  Footprint(Ticket ticket, int pageBytes, LongConsumer onHeapChange) {
    this.onHeapChange = onHeapChange;
    this.ticket = ticket;
    this.pageBytes = pageBytes;
  }

  int pageBytes() {
    return pageBytes;
  }

  long heapBytes() {
    return used.size() * ByteSet.heapBytes(pageBytes);
  }

  public ByteSet bytes(Use use) {
    ByteSet set = used.get(use);
    if (set == null) {
      onHeapChange.accept(ByteSet.heapBytes(pageBytes));
      set = new ByteSet(pageBytes);
      used.put(use, set);
    }
    return set;
  }

  @Nullable ByteSet bytesIfAny(Use use) {
    return used.get(use);
  }

  public boolean hasRivals() {
    return !rivals.isEmpty();
  }

  /** Returns the first conflict of a use of some bytes, or null. */
  public @Nullable Clash findClash(Use use, int offset, int length) {
    for (Footprint rival : rivals) {
      for (Use theirs : USES) {
        int at = use.conflictsWith(theirs) ? rival.find(theirs, offset, length) : -1;
        if (at >= 0 && !ticket.follows(rival.ticket)) {
          return Clash.of(at, ticket, rival.ticket, theirs.writes());
        }
      }
    }
    return null;
  }

  /** Returns the conflict of a use by a kernel that starts before this one has ended, or null. */
  @Nullable Clash findOverlap(Use use, int offset, int length) {
    for (Use theirs : List.of(Use.WRITE, Use.STRONG_WRITE, Use.LATE_READ)) {
      int at = use.conflictsWith(theirs) ? find(theirs, offset, length) : -1;
      if (at >= 0) {
        return new Clash(at, ticket, theirs.writes(), false);
      }
    }
    return null;
  }

  /** Orders this command after those whose writes a poll of some bytes sees. */
  public void poll(int offset, int length) {
    for (Footprint rival : rivals) {
      if ((rival.find(Use.WRITE, offset, length) >= 0
              || rival.find(Use.STRONG_WRITE, offset, length) >= 0)
          && !ticket.follows(rival.ticket)) {
        ticket.learn(rival.ticket.inclusive());
      }
    }
  }

  private int find(Use use, int offset, int length) {
    ByteSet set = used.get(use);
    return set == null ? -1 : set.find(offset, length, true);
  }
}
