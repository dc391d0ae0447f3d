package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;

/**
 * What the fences of one scope mean to a warp's lanes. A fence speaks only for its own thread, so
 * each lane has the time of its last. Lanes that synchronize share their fences from then on.
 */
final class Fences {
  /** What the lanes' relaxed reads have come across, and their next fence will acquire. */
  final LaneClocks seen = new LaneClocks();

  private final LaneClocks published = new LaneClocks();
  private final int[] times = new int[Lanes.COUNT];
  private int timedLanes;

  /** Makes a clock of some lanes' own accesses before a time. */
  interface OwnPast {
    Clock of(int lanes, int time);
  }

  void clear() {
    seen.clear(Lanes.ALL);
    published.clear(Lanes.ALL);
    timedLanes = 0;
  }

  /** Notes a fence, given what its lanes know beyond their own accesses. */
  void add(int lanes, int time, Clock known) {
    published.set(lanes, known);
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      times[Integer.numberOfTrailingZeros(rest)] = time;
    }
    timedLanes |= lanes;
  }

  /** Returns what a strong write by some lanes carries. */
  Clock published(int lanes, OwnPast own) {
    Clock all = published.ofAll(lanes);
    for (int rest = lanes & timedLanes; rest != 0; ) {
      int time = times[Integer.numberOfTrailingZeros(rest)];
      int together = 0;
      for (int each = rest; each != 0; each &= each - 1) {
        together |=
            times[Integer.numberOfTrailingZeros(each)] == time ? Integer.lowestOneBit(each) : 0;
      }
      all = all.join(own.of(together, time));
      rest &= ~together;
    }
    return all;
  }

  /** Gives some lanes what they and those they have met have published and seen. */
  void share(int lanes, Clock allPublished, Clock allSeen) {
    published.set(lanes, allPublished);
    seen.set(lanes, allSeen);
    timedLanes &= ~lanes;
  }
}
