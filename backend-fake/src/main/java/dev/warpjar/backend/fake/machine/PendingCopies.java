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
    void land(int lanes, CopyStage stage);
  }

  private static final class Copy {
    final Landing landing;
    final int[] groups;

    /** For each lane, the shared address of the {@code mbarrier} that tracks it, or 0. */
    final int[] trackers = new int[Lanes.COUNT];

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
      oldest.landing.land(oldest.lanes, CopyStage.IS_AWAITED);
    }
    copies.add(new Copy(landing, committedGroups.clone(), lanes));
  }

  public void commit(int lanes) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      committedGroups[Integer.numberOfTrailingZeros(rest)]++;
    }
  }

  /** Lets the barrier at a shared address track a lane's copies that none tracks yet. */
  public void track(int lane, int barrier) {
    for (Copy copy : copies) {
      copy.trackers[lane] = copy.trackers[lane] == 0 ? barrier : copy.trackers[lane];
    }
  }

  /** Lands the copies that the barrier at a shared address tracks. */
  public void signal(int barrier) {
    land(CopyStage.IS_SIGNALLED, Lanes.ALL, (copy, lane) -> copy.trackers[lane] == barrier);
  }

  /** Lands all but some of the newest committed groups. With -1, uncommitted copies land too. */
  public void await(int lanes, int groupsLeft) {
    land(
        CopyStage.IS_AWAITED,
        lanes,
        (copy, lane) -> committedGroups[lane] - copy.groups[lane] > groupsLeft);
  }

  private interface Due {
    boolean test(Copy copy, int lane);
  }

  private void land(CopyStage stage, int lanes, Due isDue) {
    for (Iterator<Copy> pending = copies.iterator(); pending.hasNext(); ) {
      Copy copy = pending.next();
      int due = 0;
      for (int rest = lanes & copy.lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        due |= isDue.test(copy, lane) ? 1 << lane : 0;
      }
      if (due != 0) {
        copy.landing.land(due, stage);
        copy.lanes &= ~due;
      }
      if (copy.lanes == 0) {
        pending.remove();
      }
    }
  }
}
