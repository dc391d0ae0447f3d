package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.code.Ordering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** What the strong writes to one page have published, for the strong reads that see them. */
public final class Flags {
  private static final int BYTES_PER_FLAG = 128;

  private final Map<Integer, Published> byOffset = new HashMap<>();
  private final Map<Integer, Clock> promised = new HashMap<>();
  private final Map<Integer, Clock> endedPhases = new HashMap<>();
  private final List<Integer> endingPhases = new ArrayList<>(0);
  private final LongConsumer onGrowth;
  private int mostFlags;

  /**
   * A past that every thread may learn, and one that only the threads of the writer's cluster may.
   *
   * @param writer the stamp of the last write
   */
  private record Published(Clock toDevice, Clock toBlock, long writer) {

    Published after(Published old, BlockClocks clocks) {
      return new Published(
          old.toDevice.join(toDevice),
          clocks.isNear(old.writer) ? old.toBlock.join(toBlock) : toBlock,
          writer);
    }
  }

  /** Takes what to tell of each gain in the bytes that the flags take on the heap. */
  public Flags(LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  public void clear() {
    byOffset.clear();
    promised.clear();
    endedPhases.clear();
    endingPhases.clear();
  }

  /** Lets each lane of a strong read or an atomic learn what its address carries. */
  void acquire(WarpAccess access, Ordering.Acquire when) {
    BlockClocks clocks = access.clocks;
    for (int rest = byOffset.isEmpty() || when == Ordering.Acquire.NEVER ? 0 : access.lanes;
        rest != 0; ) {
      int offset = access.offsets[Integer.numberOfTrailingZeros(rest)];
      int lanes = runAt(access, rest, offset);
      Published flag = byOffset.get(offset);
      if (flag != null) {
        Clock near = clocks.isNear(flag.writer) ? flag.toBlock : Clock.ZERO;
        if (when == Ordering.Acquire.AT_ONCE) {
          clocks.learn(access.warp, lanes, flag.toDevice.join(near));
        } else {
          clocks.learnAtFence(access.warp, lanes, flag.toDevice, true);
          clocks.learnAtFence(access.warp, lanes, near, false);
        }
      }
      rest &= ~lanes;
    }
  }

  /**
   * Makes each lane's address carry its last fence, or all its past if the write releases. An
   * atomic keeps what was there too, as does a write that follows its own thread's.
   */
  void release(WarpAccess access, Ordering ordering) {
    boolean updates = Site.has(access.site, Site.UPDATE);
    // Lanes that raise their flags together share one past, or each flag would take a clock.
    Published mine = publishedBy(access, ordering);
    for (int rest =
            mine.toBlock == Clock.ZERO && (updates || byOffset.isEmpty()) ? 0 : access.lanes;
        rest != 0; ) {
      int offset = access.offsets[Integer.numberOfTrailingZeros(rest)];
      int lanes = runAt(access, rest, offset);

      if (mine.toBlock != Clock.ZERO) {
        byOffset.merge(
            offset,
            mine,
            (old, _) ->
                updates || BlockClocks.isSameThread(old.writer, mine.writer)
                    ? mine.after(old, access.clocks)
                    : mine);
      } else {
        byOffset.computeIfPresent(
            offset, (_, old) -> BlockClocks.isSameThread(old.writer, mine.writer) ? old : null);
      }
      rest &= ~lanes;
    }
    closeEndingPhases();
    if (byOffset.size() > mostFlags) {
      onGrowth.accept((long) BYTES_PER_FLAG * (byOffset.size() - mostFlags));
      mostFlags = byOffset.size();
    }
  }

  private static Published publishedBy(WarpAccess access, Ordering ordering) {
    BlockClocks clocks = access.clocks;
    int lanes = access.lanes;
    long writer = clocks.stamp(access.warp) + Integer.numberOfTrailingZeros(lanes);
    Clock toBlock =
        ordering.releases()
            ? clocks.pastOf(access.warp, lanes)
            : clocks.published(access.warp, lanes, false);
    boolean reachesDevice = ordering.releases() && ordering.scope() == Ordering.Scope.DEVICE;
    return new Published(
        reachesDevice ? toBlock : clocks.published(access.warp, lanes, true), toBlock, writer);
  }

  /** Notes that the write under way ends a phase of the {@code mbarrier} at an offset. */
  void endPhase(int offset) {
    endingPhases.add(offset);
  }

  /** Adds to what the end of an {@code mbarrier}'s current phase will publish. */
  void promise(int offset, Clock past) {
    promised.merge(offset, past, Clock::join);
  }

  private void closeEndingPhases() {
    while (!endingPhases.isEmpty()) {
      int offset = endingPhases.removeLast();
      Published arrivals = byOffset.get(offset);
      endedPhases.put(
          offset,
          promised
              .getOrDefault(offset, Clock.ZERO)
              .join(arrivals == null ? Clock.ZERO : arrivals.toBlock));
    }
  }

  /** Returns what the arrivals and copies of the phases that have ended published. */
  Clock ofEndedPhases(int offset) {
    closeEndingPhases();
    return endedPhases.getOrDefault(offset, Clock.ZERO);
  }

  /** Returns the first of some lanes, and those that follow it with the same offset. */
  private static int runAt(WarpAccess access, int lanes, int offset) {
    int rest = lanes;
    while (rest != 0 && access.offsets[Integer.numberOfTrailingZeros(rest)] == offset) {
      rest &= rest - 1;
    }
    return lanes & ~rest;
  }
}
