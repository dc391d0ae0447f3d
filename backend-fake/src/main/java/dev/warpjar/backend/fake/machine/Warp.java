package dev.warpjar.backend.fake.machine;

import static java.util.Objects.requireNonNull;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Program.Slot;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.Dim3;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * 32 threads, each with a position of its own in the program.
 *
 * <p>A live lane is <i>active</i> (it runs the next step), <i>ready</i> (it could run), or
 * suspended at a collective or a barrier. The ready lanes that are furthest behind become active,
 * and lanes that reach the same position merge.
 */
public final class Warp implements Lanes {
  private static final int STEPS_BEFORE_YIELDING = 1 << 19;
  private static final int STEPS_BETWEEN_LOOKS_AT_THE_TIME = 64;

  public final Block block;
  public final int index;
  public final MemoryPort memory;
  public final CallStack stack;
  public final UndefinedValues undefined;
  public final Rendezvous rendezvous = new Rendezvous(this);
  public final SpinWatch spin = new SpinWatch();
  public final PendingCopies copies = new PendingCopies();

  final SharedReader sharedReader;

  private final Step[] steps;
  private final Code code;
  private final Registers registers;
  private final int[] specialSlots;
  private final int[] positions = new int[COUNT];
  private final int threads;
  private int live;
  private int active;
  private int ready;
  private int yielded;
  private int next;
  private int current;
  private int nextReady;
  private int stepsAlone;
  private int stepsTaken;
  private boolean hasRun;

  Warp(Block block, int index) {
    this.block = block;
    this.index = index;
    steps = block.grid.steps;
    code = block.grid.program.code();
    List<Slot> slots = block.grid.program.slots();
    registers = new Registers(block.grid);
    specialSlots =
        IntStream.range(0, slots.size())
            .filter(i -> slots.get(i) instanceof Slot.Special)
            .toArray();
    threads = (int) Math.min(COUNT, block.grid.request.block().count() - (long) index * COUNT);
    stack = new CallStack(this);
    undefined = new UndefinedValues(this, slots.size());
    memory = new MemoryPort(this);
    sharedReader = new SharedReader(block, registers, memory.checks);
  }

  void start() {
    live = active = ALL >>> (COUNT - threads);
    ready = yielded = 0;
    next = block.grid.program.kernel().entry();
    nextReady = Integer.MAX_VALUE;
    stack.start();
    copies.clear();
    undefined.clear();
    for (int slot : specialSlots) {
      var special = (Slot.Special) block.grid.program.slots().get(slot);
      if (!hasRun || special.value().dependsOnBlock()) {
        special.value().fill(this, register(slot));
      }
    }
    hasRun = true;
  }

  @Override
  public long[] register(int slot) {
    return registers.bits(slot);
  }

  @Override
  public float[] floats(int slot) {
    return registers.floats(slot);
  }

  @Override
  public float[] floatResults(int slot) {
    return registers.floatResults(slot);
  }

  /** Gives some lanes one value. */
  public void set(int slot, int lanes, long value) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      register(slot)[Integer.numberOfTrailingZeros(rest)] = value;
    }
  }

  /** Returns the lanes that have not exited. */
  public int live() {
    return live;
  }

  /** Returns the position of the step that is running. */
  public int position() {
    return current;
  }

  Step step() {
    return steps[current];
  }

  long fingerprint() {
    return registers.fingerprint() + live;
  }

  /** Orders the earlier accesses of some lanes before the later ones of each other. */
  public void order(int lanes) {
    if (block.clocks != null) {
      block.clocks.syncLanes(index, lanes, lanes == live);
    }
  }

  boolean canRun() {
    return (active | ready) != 0;
  }

  /** Runs at least one step and at most a number of them, and returns how many it ran. */
  int run(int budget) {
    if (active == 0) {
      yielded = (ready & ~yielded) == 0 ? 0 : yielded;
      activateHindmost();
    }
    int ran = 0;
    while (active != 0 && ran < budget) {
      int end = Math.min(code.stretchEnds[next], Math.min(nextReady, next + budget - ran));
      if (end > next && !undefined.exist) {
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
      yieldLanes(active, next);
    }
    return ran;
  }

  private void runStep() {
    current = next++;
    if (++stepsTaken % STEPS_BETWEEN_LOOKS_AT_THE_TIME == 0 && block.grid.isLongOverdue()) {
      throw block.grid.stillRunning(this, Integer.numberOfTrailingZeros(active));
    }
    Step step = steps[current];
    int mask = active;
    if (step.guard() != Step.UNGUARDED) {
      mask &= lanesWhere(step.guard()) ^ step.guardFlip();
    }
    if (undefined.exist) {
      undefined.before(step, active, mask);
    }
    if (mask != 0) {
      step.operation().execute(this, mask);
    }
  }

  /** Runs up to a position, or until a value is undefined. Returns how many steps it ran. */
  private int runStretch(int end) {
    @Nullable Computation[] computations = code.computations;
    @Nullable SharedLoad[] loads = code.sharedLoads;
    int[] sameAddressesAs = code.sameAddressesAs;
    int start = next;
    int mask = active;
    int at = start;
    do {
      SharedLoad load = loads[at];
      if (load == null) {
        requireNonNull(computations[at]).execute(this, mask);
      } else {
        current = at;
        load.execute(this, mask, sameAddressesAs[at] >= start);
      }
    } while (++at < end && !undefined.exist);
    next = at;
    return at - start;
  }

  /** Returns the mask of the lanes whose predicate in a slot is true. */
  public int lanesWhere(int slot) {
    long[] predicate = register(slot);
    int mask = 0;
    for (int lane = 0; lane < COUNT; lane++) {
      mask |= ((int) predicate[lane] & 1) << lane;
    }
    return mask;
  }

  private void activateHindmost() {
    if (ready == ALL
        && yielded == 0
        && Arrays.mismatch(positions, 0, COUNT - 1, positions, 1, COUNT) < 0) {
      active = ALL;
      ready = 0;
      next = positions[0];
      nextReady = Integer.MAX_VALUE;
      return;
    }
    int lowest = Integer.MAX_VALUE;
    nextReady = Integer.MAX_VALUE;
    for (int rest = ready & ~yielded; rest != 0; rest &= rest - 1) {
      int position = positions[Integer.numberOfTrailingZeros(rest)];
      if (position < lowest) {
        nextReady = lowest;
        lowest = position;
        active = Integer.lowestOneBit(rest);
      } else if (position == lowest) {
        active |= Integer.lowestOneBit(rest);
      } else {
        nextReady = Math.min(nextReady, position);
      }
    }
    ready &= ~active;
    next = lowest;
  }

  private void park(int lanes, int position) {
    suspendAt(lanes, position);
    ready |= lanes;
  }

  private void suspendAt(int lanes, int position) {
    if (lanes == ALL) {
      Arrays.fill(positions, position);
    }
    for (int rest = lanes == ALL ? 0 : lanes; rest != 0; rest &= rest - 1) {
      positions[Integer.numberOfTrailingZeros(rest)] = position;
    }
    active &= ~lanes;
  }

  /** Sends active lanes to a position. */
  public void jump(int lanes, int position) {
    if (lanes == active) {
      next = position;
    } else {
      park(lanes, position);
      nextReady = Math.min(nextReady, position);
    }
  }

  /** As {@link #jump}, round a loop. Lanes that only wait there let all others run first. */
  public void loop(int lanes, int position) {
    if (spin.endRound()) {
      yieldLanes(lanes, position);
    } else {
      jump(lanes, position);
    }
  }

  private void yieldLanes(int lanes, int position) {
    park(lanes, position);
    yielded |= lanes;
    block.onWarpWaits();
  }

  /** Stops active lanes after this step, until {@link #resume}. */
  void suspend(int lanes) {
    suspendAt(lanes, current + 1);
  }

  void resume(int lanes) {
    ready |= lanes;
    nextReady = 0;
  }

  /** Returns where a lane goes on. */
  int positionOf(int lane) {
    return (active >>> lane & 1) != 0 ? next : positions[lane];
  }

  /** Makes the step at which a lane is suspended the one that messages name. */
  void pointAtStepOf(int lane) {
    current = positions[lane] - 1;
  }

  /** Makes the step that a runnable lane comes to next the one that messages name. */
  int pointAtNextStep() {
    int lane = Integer.numberOfTrailingZeros(active != 0 ? active : live) % COUNT;
    current = Math.min(active != 0 ? next : positions[lane], steps.length - 1);
    return lane;
  }

  /** Ends the threads of active lanes. Nobody waits for them any longer. */
  public void exit(int lanes) {
    live &= ~lanes;
    active &= ~lanes;
    if (live == 0) {
      block.onWarpEnded();
    }
    rendezvous.releaseComplete();
    block.barriers.onExit(this);
  }

  /** Returns a lane's {@code threadIdx}. */
  public Dim3 thread(int lane) {
    return Block.coordinates((long) index * COUNT + lane, block.grid.request.block());
  }

  /** Describes, for each position at which lanes are suspended, the first of them. */
  Map<Integer, String> describeWaits() {
    Map<Integer, String> waits = new HashMap<>();
    for (int rest = live; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      waits.putIfAbsent(
          positions[lane],
          "thread %s waits in %s"
              .formatted(
                  Messages.point(thread(lane)), steps[positions[lane] - 1].line().describe()));
    }
    return waits;
  }

  /** Returns the fault of a lane at the current step, given what that step does wrong. */
  public Fault fault(Kind kind, int lane, String deed) {
    return new Fault(kind, block.grid.kernel(), Messages.of(kind, this, lane, deed));
  }

  /** As {@link #fault}, for a bug that does not stop the kernel. */
  public void report(Kind kind, int lane, Supplier<String> deed) {
    report(kind, lane, current, deed);
  }

  /** Reports a bug once for each step that is to blame. */
  void report(Kind kind, int lane, int culprit, Supplier<String> deed) {
    block.grid.report(kind, culprit, () -> Messages.of(kind, this, lane, deed.get()));
  }
}
