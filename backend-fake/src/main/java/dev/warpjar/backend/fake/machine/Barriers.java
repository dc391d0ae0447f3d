package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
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

  public static final int COUNT = 16;

  private final Block block;
  private final List<Threads> warps = new ArrayList<>();
  private final Barrier[] barriers = new Barrier[COUNT];
  private final Gathering[] gatherings = new Gathering[Lanes.COUNT];
  private int usedBarriers;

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

  private record Result(Threads warp, int lanes, Reduction reduction) {}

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
    final int number;
    int arrivals;
    int waitingWarps;
    int expectedWarps;

    Barrier(int number) {
      this.number = number;
    }
  }

  public Barriers(Block block) {
    this.block = block;
    Arrays.setAll(barriers, Barrier::new);
    Arrays.setAll(gatherings, _ -> new Gathering());
  }

  /** Adds the next warp of the block. */
  public void add(Threads warp) {
    warps.add(warp);
  }

  public void reset() {
    for (; usedBarriers != 0; usedBarriers &= usedBarriers - 1) {
      barriers[Integer.numberOfTrailingZeros(usedBarriers)].arrivals = 0;
    }
  }

  public void arrive(Threads warp, int lanes, int barrier, int threads, Use use) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    if (barrier < 0 || barrier >= COUNT || threads < 0 || threads % Lanes.COUNT != 0) {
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
    gathering.expectedWarps = threads == WHOLE_BLOCK ? block.warpCount : threads / Lanes.COUNT;
    gathering.waits = use.waits;
    Reduction reduction = use.reduction;
    if (reduction != null) {
      gathering.trueVotes += Integer.bitCount(lanes & warp.lanesWhere(reduction.predicate));
      gathering.results.add(new Result(warp, lanes, reduction));
    }
    warp.suspend(lanes);
    arriveIfGathered(warp);
  }

  private void checkAgreement(Threads warp, int lane, Gathering gathering, int barrier, Use use) {
    if (barrier != gathering.barrier) {
      throw warp.fault(
          Kind.DEADLOCK,
          lane,
          "waits at barrier %d while others of its warp wait at barrier %d in %s. Let a whole warp use one barrier"
              .formatted(barrier, gathering.barrier, block.grid.describe(gathering.position)));
    }
    if (use.isAligned && !use.copies.test(gathering.position)) {
      warp.report(
          Kind.DIVERGENT_SYNC,
          lane,
          () ->
              "is reached while others of its warp wait in %s. Move the barrier out of the branch"
                  .formatted(block.grid.describe(gathering.position)));
    }
  }

  private static int bypassing(Threads warp, int arriving, Use use) {
    int bypassing = 0;
    for (int rest = warp.live() & ~arriving; rest != 0; rest &= rest - 1) {
      if (use.bypasses.test(warp.positionOf(Integer.numberOfTrailingZeros(rest)))) {
        bypassing |= Integer.lowestOneBit(rest);
      }
    }
    return bypassing;
  }

  private void checkOtherWarps(Threads warp, int lane, Gathering own, Barrier barrier, Use use) {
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
                  .formatted(block.grid.describe(other.position)));
    }
  }

  void onExit(Threads warp) {
    Gathering gathering = gatherings[warp.index];
    int gone = gathering.bypassing & ~warp.live();
    if (gone != 0) {
      gathering.bypassing = 0;
      warp.report(
          Kind.DIVERGENT_SYNC,
          Integer.numberOfTrailingZeros(gone),
          () ->
              "ends a thread that went round %s, where others of its warp wait. Move the barrier out of the branch"
                  .formatted(block.grid.describe(gathering.position)));
    }
    if (warp.live() != 0) {
      arriveIfGathered(warp);
      return;
    }
    for (int rest = usedBarriers; rest != 0; rest &= rest - 1) {
      Barrier barrier = barriers[Integer.numberOfTrailingZeros(rest)];
      if (barrier.waitingWarps != 0) {
        releaseIfComplete(warp, barrier);
      }
    }
  }

  private void arriveIfGathered(Threads warp) {
    Gathering gathering = gatherings[warp.index];
    if (gathering.lanes != warp.live()) {
      return;
    }
    Barrier barrier = barriers[gathering.barrier];
    usedBarriers |= 1 << barrier.number;
    barrier.arrivals++;

    barrier.expectedWarps = gathering.expectedWarps;
    if (gathering.waits) {
      barrier.waitingWarps |= 1 << warp.index;
    } else {
      warp.observer.onArrival(barrier.number);
      disperse(warp.index);
    }
    releaseIfComplete(warp, barrier);
  }

  private void releaseIfComplete(Threads last, Barrier barrier) {
    boolean hasEveryone =
        barrier.expectedWarps == block.warpCount
            && Integer.bitCount(barrier.waitingWarps) == block.liveWarps();
    if (!hasEveryone && barrier.arrivals < barrier.expectedWarps) {
      return;
    }
    last.observer.onBarrier(barrier.number, barrier.waitingWarps);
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
  }

  private void disperse(int warp) {
    Gathering gathering = gatherings[warp];
    warps.get(warp).resume(gathering.lanes);
    gathering.lanes = gathering.trueVotes = gathering.bypassing = 0;
    gathering.results.clear();
  }
}
