package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.race.BlockClocks;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.Dim3;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The warps and shared memory of one resident block. One host thread at a time works on it. */
public final class Block {
  private static final int WARP_STEPS = 2048;
  private static final int VISIT_STEPS = 32_768;
  private static final int SHUFFLED_STEP_BITS = 9;

  public final Grid grid;
  public final Barriers barriers = new Barriers(this);

  /** Null when the checks are off. */
  final @Nullable BlockClocks clocks;

  final SharedArray[] shared;
  final Warp[] warps;

  private long number;
  private Dim3 index = Dim3.of(0);
  private int liveWarps;
  private boolean waits;

  Block(Grid grid) {
    this.grid = grid;
    shared = new SharedArray[grid.program.shared().count()];
    Arrays.setAll(shared, variable -> new SharedArray(grid, variable));
    warps = new Warp[Math.ceilDiv((int) grid.request.block().count(), Warp.COUNT)];
    clocks =
        grid.machine.settings().checks()
            ? new BlockClocks(grid.request.grid().count(), warps.length)
            : null;
    Arrays.setAll(warps, i -> new Warp(this, i));
  }

  /** Returns the coordinates of the nth point of a box, where x varies fastest. */
  static Dim3 coordinates(long nth, Dim3 box) {
    long row = nth / box.x();
    return new Dim3((int) (nth % box.x()), (int) (row % box.y()), (int) (row / box.y()));
  }

  void start(long number) {
    this.number = number;
    index = coordinates(number, grid.request.grid());
    liveWarps = warps.length;
    barriers.reset();
    if (clocks != null) {
      boolean timeRestarts = clocks.start(number);
      for (SharedArray array : shared) {
        array.restart(timeRestarts);
      }
    }
    for (Warp warp : warps) {
      warp.start();
    }
  }

  public long number() {
    return number;
  }

  public Dim3 index() {
    return index;
  }

  SharedArray sharedArrayOf(Page page) {
    return shared[(int) SharedLayout.variableAt(page.base)];
  }

  /** Returns a number that changes when any register or shared byte does. */
  long fingerprint() {
    long hash = number;
    for (Warp warp : warps) {
      hash = 31 * hash + warp.fingerprint();
    }
    for (SharedArray array : shared) {
      hash = 31 * hash + Arrays.hashCode(array.page.bytes);
    }
    return hash;
  }

  int liveWarps() {
    return liveWarps;
  }

  void onWarpEnded() {
    liveWarps--;
  }

  /** Notes that a warp waits for a change in memory, which another block may have to make. */
  void onWarpWaits() {
    waits = true;
  }

  Progress run() {
    RandomGenerator shuffle = grid.machine.shuffle();
    if (shuffle != null) {
      runShuffled(shuffle);
    } else {
      runInOrder();
    }
    return liveWarps == 0 ? Progress.DONE : waits ? Progress.WAITING : Progress.RUNNING;
  }

  private void runInOrder() {
    waits = false;
    for (int steps = 0; liveWarps > 0 && !waits && steps < VISIT_STEPS; ) {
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
    for (int turns = shuffle.nextInt(2 * warps.length + 1); turns > 0 && liveWarps > 0; turns--) {
      int first = shuffle.nextInt(warps.length);
      int tried = 0;
      while (!warps[(first + tried) % warps.length].canRun()) {
        if (++tried == warps.length) {
          throw deadlock();
        }
      }
      int steps = 1 + shuffle.nextInt(1 << shuffle.nextInt(SHUFFLED_STEP_BITS + 1));
      boolean waited = waits;
      waits = false;
      int ran = warps[(first + tried) % warps.length].run(steps);
      waits |= waited && ran < 1 << (SHUFFLED_STEP_BITS - 1);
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
    return new Fault(
        Kind.DEADLOCK,
        grid.kernel(),
        "Deadlock in kernel %s, block %s: %s. Make every thread that is waited for reach the same barrier or collective."
            .formatted(grid.kernel(), Messages.point(index), waiters));
  }
}
