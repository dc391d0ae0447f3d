package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.Dim3;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A warp's 32 threads: their registers and stacks, and the position of each in the program.
 *
 * <p>A live lane is <i>active</i> (it runs the next step), <i>ready</i> (it could run), or
 * suspended at a collective or a barrier. The ready lanes that are furthest behind become active,
 * and lanes that reach the same position merge.
 */
public abstract class Threads implements Lanes, CallStack.Owner {
  private static final int CALLERS_SHOWN = 6;

  public final Block block;
  public final int index;
  public final CallStack stack;
  public final SpinWatch spin = new SpinWatch();
  final Step[] steps;
  final Registers registers;
  Observer observer = Observer.NONE;
  boolean isFollowed;
  int active;
  int next;
  int current;
  int nextReady;
  private final int[] positions = new int[COUNT];
  private final int allThreads;
  private int live;
  private int ready;
  private int yielded;
  private int reasonsToFollow;

  Threads(Block block, int index) {
    this.block = block;
    this.index = index;
    steps = block.grid.steps;
    registers = new Registers(block.grid);
    allThreads =
        ALL
            >>> (COUNT
                - (int) Math.min(COUNT, block.grid.request.block().count() - (long) index * COUNT));
    stack = new CallStack(this, block.grid, registers.bits(Program.FRAME));
  }

  void startAt(int entry) {
    live = active = allThreads;
    ready = yielded = 0;
    next = entry;
    nextReady = Integer.MAX_VALUE;
    stack.start();
  }

  public final Observer observer() {
    return observer;
  }

  @SuppressWarnings("ReferenceEquality")
  public final boolean isObserved() {
    return observer != Observer.NONE;
  }

  /** Lets the observer hear of every step, which is slower, or ends that. Each reason is a bit. */
  public final void follow(int reason, boolean eachStep) {
    reasonsToFollow = eachStep ? reasonsToFollow | reason : reasonsToFollow & ~reason;
    isFollowed = reasonsToFollow != 0;
  }

  @Override
  public final long[] register(int slot) {
    return registers.bits(slot);
  }

  @Override
  public final float[] floats(int slot) {
    return registers.floats(slot);
  }

  @Override
  public final float[] floatResults(int slot) {
    return registers.floatResults(slot);
  }

  @Override
  public final void onSet(int slot, int lane) {
    observer.onSet(slot, 1 << lane);
  }

  /** Returns where to put all 32 words of a copy that will likely be used as floats. */
  public final float[] copiedWords(int slot) {
    return registers.copiedWords(slot);
  }

  /** Returns a slot's words with their exact bits if it holds floats, and else null. */
  public final float @Nullable [] wordsIfFloats(int slot) {
    return registers.wordsIfFloats(slot);
  }

  @Override
  public final long[] results(int slot, int mask) {
    return mask == ALL ? registers.results(slot) : registers.bits(slot);
  }

  /** Gives some lanes one value. */
  public void set(int slot, int lanes, long value) {
    long[] values = results(slot, lanes);
    if (lanes == ALL) {
      for (int lane = 0; lane < COUNT; lane++) {
        values[lane] = value;
      }
      return;
    }
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      values[Integer.numberOfTrailingZeros(rest)] = value;
    }
  }

  /** Returns the lanes that have not exited. */
  public int live() {
    return live;
  }

  /** Returns the position of the step that is running. */
  @Override
  public int position() {
    return current;
  }

  public Step step() {
    return steps[current];
  }

  public long fingerprint() {
    return registers.fingerprint() + live;
  }

  public boolean canRun() {
    return (active | ready) != 0;
  }

  /** Makes some lanes active if none is. Those that have yielded come last. */
  void wake() {
    if (active == 0) {
      yielded = (ready & ~yielded) == 0 ? 0 : yielded;
      activateHindmost();
    }
  }

  /** Returns the mask of the lanes whose predicate in a slot is true. */
  public int lanesWhere(int slot) {
    long[] predicate = register(slot);
    // Most branches are taken by all lanes or by none, and this loop is vectorized.
    long differing = 0;
    for (int lane = 0; lane < COUNT; lane++) {
      differing |= predicate[lane] ^ predicate[0];
    }
    if (differing == 0) {
      return -((int) predicate[0] & 1);
    }
    int mask = 0;
    for (int lane = 0; lane < COUNT; lane++) {
      mask |= ((int) predicate[lane] & 1) << lane;
    }
    return mask;
  }

  void activateHindmost() {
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

  void park(int lanes, int position) {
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

  void yieldLanes(int lanes, int position) {
    park(lanes, position);
    yielded |= lanes;
    block.waits = true;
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
  public int pointAtNextStep() {
    int lane = Integer.numberOfTrailingZeros(active != 0 ? active : live) % COUNT;
    current = Math.min(active != 0 ? next : positions[lane], steps.length - 1);
    return lane;
  }

  void end(int lanes) {
    live &= ~lanes;
    active &= ~lanes;
    if (live == 0) {
      block.onWarpEnded();
      observer.onEnd();
    }
  }

  /** Returns a lane's {@code threadIdx}. */
  public Dim3 thread(int lane) {
    return Block.coordinates((long) index * COUNT + lane, block.grid.request.block());
  }

  /** Describes, for each position at which lanes are suspended, the first of them. */
  public Map<Integer, String> describeWaits() {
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
  @Override
  public Fault fault(Kind kind, int lane, String deed) {
    return block.grid.fault(kind, message(kind, lane, deed));
  }

  public Fault stillRunning(int lane) {
    return fault(
        Kind.TIME_LIMIT,
        lane,
        "is still running at the time limit of %s. Check that its loops end, or raise the limit"
            .formatted(block.grid.describeTimeLimit()));
  }

  /** As {@link #fault}, for a bug that does not stop the kernel. */
  public void report(Kind kind, int lane, Supplier<String> deed) {
    report(kind, lane, current, deed);
  }

  /** Reports a bug once for each step that is to blame. */
  public void report(Kind kind, int lane, int culprit, Supplier<String> deed) {
    block.grid.report(kind, culprit, () -> message(kind, lane, deed.get()));
  }

  /** Joins the kind, the thread, the current step and what that step does. */
  public String message(Kind kind, int lane, String deed) {
    Grid grid = block.grid;
    StringBuilder text =
        new StringBuilder(
            "%s in kernel %s, block %s, thread %s: %s %s."
                .formatted(
                    Messages.title(kind),
                    grid.kernel(),
                    Messages.point(block.index()),
                    Messages.point(thread(lane)),
                    grid.describe(current),
                    deed));
    for (int call : stack.callPositions(lane, CALLERS_SHOWN)) {
      text.append("\n  called by ").append(grid.describe(call));
    }
    return text.toString();
  }
}
