package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;
import java.util.Arrays;

/** A clock for each lane of a warp. Lanes mostly share theirs, or have none. */
final class LaneClocks {
  private final Clock[] clocks = new Clock[Lanes.COUNT];
  private int usedLanes;

  LaneClocks() {
    Arrays.fill(clocks, Clock.ZERO);
  }

  void clear(int lanes) {
    for (int rest = lanes & usedLanes; rest != 0; rest &= rest - 1) {
      clocks[Integer.numberOfTrailingZeros(rest)] = Clock.ZERO;
    }
    usedLanes &= ~lanes;
  }

  Clock of(int lane) {
    return clocks[lane];
  }

  /** Returns the join of some lanes' clocks. */
  Clock ofAll(int lanes) {
    Clock all = Clock.ZERO;
    Clock previous = Clock.ZERO;
    for (int rest = lanes & usedLanes; rest != 0; rest &= rest - 1) {
      Clock next = clocks[Integer.numberOfTrailingZeros(rest)];
      all = next == previous ? all : all.join(next);
      previous = next;
    }
    return all;
  }

  void add(int lanes, Clock more) {
    if (more == Clock.ZERO) {
      return;
    }
    Clock before = Clock.ZERO;
    Clock after = more;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if (clocks[lane] != before) {
        before = clocks[lane];
        after = before.join(more);
      }
      clocks[lane] = after;
    }
    usedLanes |= lanes;
  }

  /** Gives some lanes one clock in place of their own. */
  void set(int lanes, Clock clock) {
    clear(lanes);
    add(lanes, clock);
  }
}
