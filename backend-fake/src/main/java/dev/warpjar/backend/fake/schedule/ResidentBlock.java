package dev.warpjar.backend.fake.schedule;

import dev.warpjar.backend.fake.machine.Barriers;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Observer;
import dev.warpjar.backend.fake.machine.Observers;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warp;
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

  ResidentBlock(Grid grid, Observers observers) {
    this.grid = grid;
    block = new Block(grid);
    barriers = new Barriers(block);
    warps = new Warp[block.warpCount];
    Function<Threads, Observer> watchers = observers.forWarpsOf(block);
    for (int i = 0; i < warps.length; i++) {
      warps[i] = new Warp(block, i, barriers, watchers);
      barriers.add(warps[i]);
    }
  }

  void start(long number) {
    block.start(number);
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
    if (shuffle != null) {
      runShuffled(shuffle);
    } else {
      runInOrder();
    }
    return block.liveWarps() == 0
        ? Progress.DONE
        : block.waits ? Progress.WAITING : Progress.RUNNING;
  }

  private void runInOrder() {
    block.waits = false;
    for (int steps = 0; block.liveWarps() > 0 && !block.waits && steps < VISIT_STEPS; ) {
      int before = steps;
      for (Warp warp : warps) {
        steps += warp.canRun() ? warp.run(WARP_STEPS) : 0;
      }
      if (steps == before) {
        throw deadlock();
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
          throw deadlock();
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

  private Fault deadlock() {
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
