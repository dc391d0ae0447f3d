package dev.warpjar.backend.fake.schedule;

import dev.warpjar.backend.fake.machine.Barriers;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.ClusterBarrier;
import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Observer;
import dev.warpjar.backend.fake.machine.Observers;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.machine.Warpgroup;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Gives a block's warps their turns. It is reused for one block after another. */
final class ResidentBlock {
  private static final int WARP_STEPS = 2048;
  private static final int VISIT_STEPS = 32_768;
  private static final int SHUFFLED_STEP_BITS = 9;

  private final Grid grid;
  private final Block block;
  private final Barriers barriers;
  private final Warp[] warps;

  ResidentBlock(Block block, ClusterBarrier clusterBarrier, Observers.OfCluster observers) {
    this.block = block;
    grid = block.grid;
    barriers = new Barriers(block);
    warps = new Warp[block.warpCount];
    Function<Threads, Observer> watchers = observers.forWarpsOf(block);
    for (int i = 0; i < warps.length; i++) {
      Warpgroup group = i % Warpgroup.WARPS == 0 ? new Warpgroup() : warps[i - 1].warpgroup;
      warps[i] = new Warp(block, i, barriers, clusterBarrier, group, watchers);
      barriers.add(warps[i]);
      clusterBarrier.add(warps[i]);
      group.add(warps[i]);
    }
  }

  /** Starts the warps of a block that has its place. */
  void start() {
    barriers.reset();
    for (Warp warp : warps) {
      warp.start();
    }
  }

  /** Returns a number that changes when any register or shared byte does. */
  long fingerprint() {
    long hash = block.number();
    for (Warp warp : warps) {
      hash = 31 * hash + warp.fingerprint();
    }
    for (Page page : block.shared) {
      hash = 31 * hash + Arrays.hashCode(page.bytes);
    }
    return hash;
  }

  Progress run() {
    RandomGenerator shuffle = grid.machine.shuffle();
    block.advances = block.pollsOutside = false;
    if (shuffle != null) {
      runShuffled(shuffle);
    } else {
      runInOrder();
    }
    if (block.liveWarps() == 0) {
      requireNoShortfall();
      return Progress.DONE;
    }
    // Warps that specialize always have some that wait for the others.
    return (block.waits || !canRun()) && (block.pollsOutside || !block.advances)
        ? Progress.WAITING
        : Progress.RUNNING;
  }

  boolean canRun() {
    for (Warp warp : warps) {
      if (warp.canRun()) {
        return true;
      }
    }
    return false;
  }

  boolean hasEnded() {
    return block.liveWarps() == 0;
  }

  /**
   * Faults if a thread has waited for more bytes than have been sent. Call it when no more will be.
   */
  void requireNoShortfall() {
    block
        .arriving
        .shortfall()
        .ifPresent(
            message -> {
              throw grid.fault(Kind.WRONG_BYTE_COUNT, message);
            });
  }

  private void runInOrder() {
    block.waits = false;
    for (int steps = 0; block.liveWarps() > 0 && !block.waits && steps < VISIT_STEPS; ) {
      int before = steps;
      for (Warp warp : warps) {
        int ran = warp.canRun() ? warp.run(WARP_STEPS) : 0;
        block.advances |= ran >= WARP_STEPS;
        steps += ran;
      }
      if (steps == before) {
        return;
      }
    }
  }

  private void runShuffled(RandomGenerator shuffle) {
    // A visit may be too short to show a wait, so the last verdict stands until the next long one.
    for (int turns = shuffle.nextInt(2 * warps.length + 1);
        turns > 0 && block.liveWarps() > 0;
        turns--) {
      int first = shuffle.nextInt(warps.length);
      int tried = 0;
      while (!warps[(first + tried) % warps.length].canRun()) {
        if (++tried == warps.length) {
          return;
        }
      }
      int steps = 1 + shuffle.nextInt(1 << shuffle.nextInt(SHUFFLED_STEP_BITS + 1));
      boolean waited = block.waits;
      block.waits = false;
      int ran = warps[(first + tried) % warps.length].run(steps);
      block.waits |= waited && ran < 1 << (SHUFFLED_STEP_BITS - 1);
    }
  }

  Warp firstRunnableWarp() {
    return Arrays.stream(warps).filter(Warp::canRun).findFirst().orElse(warps[0]);
  }

  Fault deadlock() {
    String waiters =
        Arrays.stream(warps)
            .flatMap(warp -> warp.describeWaits().entrySet().stream())
            .collect(
                Collectors.toMap(
                    wait -> wait.getKey(),
                    wait -> wait.getValue(),
                    (first, _) -> first,
                    TreeMap::new))
            .values()
            .stream()
            .collect(Collectors.joining("; "));
    return grid.fault(
        Kind.DEADLOCK,
        "Deadlock in kernel %s, block %s: %s. Make every thread that is waited for reach the same barrier or collective."
            .formatted(grid.kernel(), Messages.point(block.index()), waiters));
  }
}
