package dev.warpjar.backend.fake.machine;

import static java.util.Objects.requireNonNull;

import dev.warpjar.backend.fake.code.Code;
import dev.warpjar.backend.fake.code.Copy;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.Program.Slot;
import dev.warpjar.backend.fake.code.SharedLoad;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Computation;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a warp's threads, with all that their instructions need. */
public final class Warp extends Threads {
  private static final int STEPS_BEFORE_YIELDING = 1 << 19;
  private static final int STEPS_BETWEEN_LOOKS_AT_THE_TIME = 64;

  public final MemoryPort memory;
  public final AsyncPort async;
  public final Barriers barriers;
  public final ClusterBarrier clusterBarrier;
  public final Warpgroup warpgroup;
  public final Rendezvous rendezvous = new Rendezvous(this);
  public final PendingCopies copies = new PendingCopies();
  private final SharedReader sharedReader;
  private final Code code;
  private int[] slotsToFill;
  private boolean hasRun;
  private int stepsAlone;
  private int stepsTaken;

  /** Takes what it shares with other warps, and what gives each warp its observer. */
  public Warp(
      Block block,
      int index,
      Barriers barriers,
      ClusterBarrier clusterBarrier,
      Warpgroup warpgroup,
      Function<Threads, Observer> observers) {
    super(block, index);
    this.barriers = barriers;
    this.clusterBarrier = clusterBarrier;
    this.warpgroup = warpgroup;
    block.copies.add(copies);
    code = block.grid.program.code();
    List<Slot> slots = block.grid.program.slots();
    slotsToFill =
        IntStream.range(0, slots.size())
            .filter(i -> slots.get(i) instanceof Slot.Special)
            .toArray();
    observer = observers.apply(this);
    memory = new MemoryPort(this);
    async = new AsyncPort(this);
    sharedReader = new SharedReader(block, registers, observer);
  }

  public void start() {
    startAt(block.grid.program.kernel().entry());
    copies.clear();
    observer.onStart();
    for (int slot : slotsToFill) {
      valuesOf(slot).fill(this, register(slot));
    }
    if (!hasRun) {
      slotsToFill =
          Arrays.stream(slotsToFill).filter(slot -> valuesOf(slot).dependsOnBlock()).toArray();
      hasRun = true;
    }
  }

  private Program.LaneValues valuesOf(int slot) {
    return ((Slot.Special) block.grid.program.slots().get(slot)).value();
  }

  /** Runs at least one step and at most a number of them, and returns how many it ran. */
  public int run(int budget) {
    wake();
    int ran = 0;
    while (active != 0 && ran < budget) {
      int end = Math.min(code.stretchEnds[next], Math.min(nextReady, next + budget - ran));
      if (end > next && !isFollowed) {
        ran += runStretch(end);
      } else {
        runStep();
        ran++;
      }
      if (next >= nextReady || active == 0) {
        park(active, next);
        activateHindmost();
      }
    }
    // A wait that nothing else gave away must not starve the rest of the grid for ever.
    stepsAlone = active == 0 ? 0 : stepsAlone + ran;
    if (stepsAlone > STEPS_BEFORE_YIELDING) {
      stepsAlone = 0;
      block.pollsOutside = true;
      yieldLanes(active, next);
    }
    return ran;
  }

  private void runStep() {
    current = next++;
    if (++stepsTaken % STEPS_BETWEEN_LOOKS_AT_THE_TIME == 0 && block.grid.isLongOverdue()) {
      throw stillRunning(Integer.numberOfTrailingZeros(active));
    }
    Step step = steps[current];
    int mask = active;
    if (step.guard() != Step.UNGUARDED) {
      mask &= lanesWhere(step.guard()) ^ step.guardFlip();
    }
    if (isFollowed) {
      observer.beforeStep(step, active, mask);
    }
    if (mask != 0) {
      step.operation().execute(this, mask);
    }
  }

  /** Runs up to a position, or until the observer follows. Returns how many steps it ran. */
  private int runStretch(int end) {
    @Nullable Computation[] computations = code.computations;
    @Nullable SharedLoad[] loads = code.sharedLoads;
    int[] sameAddressesAs = code.sameAddressesAs;
    int start = next;
    int mask = active;
    int at = start;
    do {
      SharedLoad load = loads[at];
      if (mask == ALL && computations[at] instanceof Copy copy) {
        registers.copy(copy);
      } else if (load == null) {
        requireNonNull(computations[at]).execute(this, mask);
      } else {
        current = at;
        if (mask != ALL || !sharedReader.tryRead(load, at, sameAddressesAs[at] >= start)) {
          load.execute(this, mask);
        }
      }
    } while (++at < end && !isFollowed);
    next = at;
    return at - start;
  }

  /** Ends the threads of active lanes. Nobody waits for them any longer. */
  public void exit(int lanes) {
    end(lanes);
    rendezvous.releaseComplete();
    barriers.onExit(this);
    clusterBarrier.onExit(this, lanes);
  }
}
