package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * A warp's {@code cp.async} copies in flight. Each lands as late as the ISA allows, so that a
 * kernel that forgets to wait sees the old bytes.
 */
public final class PendingCopies {
  // A GPU does not queue without end either.
  private static final int MAX_IN_FLIGHT = 4096;

  private final Deque<Copy> copies = new ArrayDeque<>();
  private final int[] committedGroups = new int[Lanes.COUNT];

  /** Writes one instruction's bytes, for some of its lanes. */
  public interface Landing {
    void land(int lanes);
  }

  private static final class Copy {
    final Landing landing;
    final int[] groups;
    int lanes;

    Copy(Landing landing, int[] groups, int lanes) {
      this.landing = landing;
      this.groups = groups;
      this.lanes = lanes;
    }
  }

  void clear() {
    if (!copies.isEmpty()) {
      copies.clear();
    }
  }

  public void add(int lanes, Landing landing) {
    if (copies.size() == MAX_IN_FLIGHT) {
      Copy oldest = copies.remove();
      oldest.landing.land(oldest.lanes);
    }
    copies.add(new Copy(landing, committedGroups.clone(), lanes));
  }

  public void commit(int lanes) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      committedGroups[Integer.numberOfTrailingZeros(rest)]++;
    }
  }

  /** Lands all but some of the newest committed groups. With -1, uncommitted copies land too. */
  public void await(int lanes, int groupsLeft) {
    for (Iterator<Copy> pending = copies.iterator(); pending.hasNext(); ) {
      Copy copy = pending.next();
      int due = 0;
      for (int rest = lanes & copy.lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        due |= committedGroups[lane] - copy.groups[lane] > groupsLeft ? 1 << lane : 0;
      }
      if (due != 0) {
        copy.landing.land(due);
        copy.lanes &= ~due;
      }
      if (copy.lanes == 0) {
        pending.remove();
      }
    }
  }
}
