package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.race.BlockClocks;
import dev.warpjar.backend.fake.race.Clock;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A block's sixteen barriers. As on a GPU, a warp arrives when all its live lanes have, and then
 * counts as 32 threads.
 */
public final class Barriers {
  /** The count of a barrier that waits for every thread that has not exited. */
  public static final int WHOLE_BLOCK = 0;

  private static final int COUNT = 16;

  private final Block block;
  private final Barrier[] barriers = new Barrier[COUNT];
  private final Gathering[] gatherings = new Gathering[Warp.COUNT];

  /**
   * One instruction's use of a barrier.
   *
   * @param waits false for {@code arrive}
   * @param isAligned whether all lanes of a warp must use this very instruction
   * @param bypasses the positions of threads that have skipped it and work on beside the others
   * @param copies the positions that stand for the same statement, its own included
   */
  public record Use(
      boolean waits,
      boolean isAligned,
      @Nullable Reduction reduction,
      IntPredicate bypasses,
      IntPredicate copies) {}

  /** Turns the numbers of true predicates and of threads into the value of a slot. */
  public record Reduction(int predicate, int destination, LongBinaryOperator result) {}

  private record Result(Warp warp, int lanes, Reduction reduction) {}

  /** The lanes of one warp that have come to a barrier. */
  private static final class Gathering {
    final List<Result> results = new ArrayList<>();
    int lanes;
    int position;
    int barrier;
    int expectedWarps;
    int trueVotes;
    boolean waits;

    /** Whether the instruction is one that all of a block must share: {@code __syncthreads}. */
    boolean isForAll;

    /** Absent lanes that are to blame if they exit without having come. */
    int bypassing;
  }

  private static final class Barrier {
    Clock past = Clock.ZERO;
    int arrivals;
    int waitingWarps;
    int expectedWarps;
  }

  Barriers(Block block) {
    this.block = block;
    Arrays.setAll(barriers, _ -> new Barrier());
    Arrays.setAll(gatherings, _ -> new Gathering());
  }

  void reset() {
    for (Barrier barrier : barriers) {
      barrier.arrivals = 0;
      barrier.past = Clock.ZERO;
    }
  }

  public void arrive(Warp warp, int lanes, int barrier, int threads, Use use) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    if (barrier < 0 || barrier >= COUNT || threads < 0 || threads % Warp.COUNT != 0) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "names barrier %d and %d threads. Name a barrier below 16 and a multiple of 32"
              .formatted(barrier, threads));
    }
    Gathering gathering = gatherings[warp.index];
    if (gathering.lanes != 0) {
      checkAgreement(warp, lane, gathering, barrier, use);
    } else {
      gathering.isForAll = use.isAligned && use.waits && threads == WHOLE_BLOCK;
      gathering.bypassing = gathering.isForAll ? bypassing(warp, lanes, use) : 0;
      checkOtherWarps(warp, lane, gathering, barriers[barrier], use);
    }
    gathering.lanes |= lanes;
    gathering.position = warp.position();
    gathering.barrier = barrier;
    gathering.expectedWarps = threads == WHOLE_BLOCK ? block.warps.length : threads / Warp.COUNT;
    gathering.waits = use.waits;
    Reduction reduction = use.reduction;
    if (reduction != null) {
      gathering.trueVotes += Integer.bitCount(lanes & warp.lanesWhere(reduction.predicate));
      gathering.results.add(new Result(warp, lanes, reduction));
    }
    warp.suspend(lanes);
    arriveIfGathered(warp);
  }

  private void checkAgreement(Warp warp, int lane, Gathering gathering, int barrier, Use use) {
    if (barrier != gathering.barrier) {
      throw warp.fault(
          Kind.DEADLOCK,
          lane,
          "waits at barrier %d while others of its warp wait at barrier %d in %s. Let a whole warp use one barrier"
              .formatted(
                  barrier, gathering.barrier, Messages.step(block.grid, gathering.position)));
    }
    if (use.isAligned && !use.copies.test(gathering.position)) {
      warp.report(
          Kind.DIVERGENT_SYNC,
          lane,
          () ->
              "is reached while others of its warp wait in %s. Move the barrier out of the branch"
                  .formatted(Messages.step(block.grid, gathering.position)));
    }
  }

  private static int bypassing(Warp warp, int arriving, Use use) {
    int bypassing = 0;
    for (int rest = warp.live() & ~arriving; rest != 0; rest &= rest - 1) {
      if (use.bypasses.test(warp.positionOf(Integer.numberOfTrailingZeros(rest)))) {
        bypassing |= Integer.lowestOneBit(rest);
      }
    }
    return bypassing;
  }

  private void checkOtherWarps(Warp warp, int lane, Gathering own, Barrier barrier, Use use) {
    if (!own.isForAll || barrier.waitingWarps == 0) {
      return;
    }
    Gathering other = gatherings[Integer.numberOfTrailingZeros(barrier.waitingWarps)];
    if (other.isForAll && !use.copies.test(other.position)) {
      warp.report(
          Kind.DIVERGENT_SYNC,
          lane,
          () ->
              "is reached while others of its block wait in %s. Move the barrier out of the branch"
                  .formatted(Messages.step(block.grid, other.position)));
    }
  }

  void onExit(Warp warp) {
    Gathering gathering = gatherings[warp.index];
    int gone = gathering.bypassing & ~warp.live();
    if (gone != 0) {
      gathering.bypassing = 0;
      warp.report(
          Kind.DIVERGENT_SYNC,
          Integer.numberOfTrailingZeros(gone),
          () ->
              "ends a thread that went round %s, where others of its warp wait. Move the barrier out of the branch"
                  .formatted(Messages.step(block.grid, gathering.position)));
    }
    if (warp.live() != 0) {
      arriveIfGathered(warp);
      return;
    }
    for (Barrier barrier : barriers) {
      if (barrier.waitingWarps != 0) {
        releaseIfComplete(barrier);
      }
    }
  }

  private void arriveIfGathered(Warp warp) {
    Gathering gathering = gatherings[warp.index];
    if (gathering.lanes != warp.live()) {
      return;
    }
    Barrier barrier = barriers[gathering.barrier];
    barrier.arrivals++;

    barrier.expectedWarps = gathering.expectedWarps;
    if (gathering.waits) {
      barrier.waitingWarps |= 1 << warp.index;
    } else {
      if (block.clocks != null) {
        barrier.past = barrier.past.join(block.clocks.pastOf(warp.index, Warp.ALL));
      }
      disperse(warp.index);
    }
    releaseIfComplete(barrier);
  }

  private void releaseIfComplete(Barrier barrier) {
    boolean hasEveryone =
        barrier.expectedWarps == block.warps.length
            && Integer.bitCount(barrier.waitingWarps) == block.liveWarps();
    if (!hasEveryone && barrier.arrivals < barrier.expectedWarps) {
      return;
    }
    if (block.clocks != null) {
      order(block.clocks, barrier);
    }
    int trueVotes = 0;
    int threads = 0;
    for (int rest = barrier.waitingWarps; rest != 0; rest &= rest - 1) {
      Gathering gathering = gatherings[Integer.numberOfTrailingZeros(rest)];
      trueVotes += gathering.trueVotes;
      threads += Integer.bitCount(gathering.lanes);
    }
    for (int rest = barrier.waitingWarps; rest != 0; rest &= rest - 1) {
      int warp = Integer.numberOfTrailingZeros(rest);
      for (Result result : gatherings[warp].results) {
        long value = result.reduction.result.applyAsLong(trueVotes, threads);
        result.warp.set(result.reduction.destination, result.lanes, value);
      }
      disperse(warp);
    }
    barrier.arrivals = barrier.waitingWarps = 0;
    barrier.past = Clock.ZERO;
  }

  private void order(BlockClocks clocks, Barrier barrier) {
    if (Integer.bitCount(barrier.waitingWarps) == block.liveWarps()) {
      clocks.syncBlock();
      return;
    }
    Clock past = barrier.past;
    for (int rest = barrier.waitingWarps; rest != 0; rest &= rest - 1) {
      past = past.join(clocks.pastOf(Integer.numberOfTrailingZeros(rest), Warp.ALL));
    }
    for (int rest = barrier.waitingWarps; rest != 0; rest &= rest - 1) {
      clocks.learn(Integer.numberOfTrailingZeros(rest), Warp.ALL, past);
    }
  }

  private void disperse(int warp) {
    Gathering gathering = gatherings[warp];
    block.warps[warp].resume(gathering.lanes);
    gathering.lanes = gathering.trueVotes = gathering.bypassing = 0;
    gathering.results.clear();
  }
}
