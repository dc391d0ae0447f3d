package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.machine.Access.Mode;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.ByteSet;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Follows values from memory that nothing has written through a warp's registers.
 *
 * <p>Compilers and libraries read past the valid part of shared and local arrays and then discard
 * the value. So such a read is reported only when its value decides a branch or an address, or
 * reaches global memory. A read of global bytes that are all undefined is reported at once.
 *
 * <p>The exception is what looks like a struct's padding. It may be copied anywhere, and stays
 * undefined there.
 */
public final class UndefinedValues {
  private final Warp warp;
  private final int[] lanesBySlot;
  // Of those lanes, the ones whose value is no more than a copy of padding.
  private final int[] paddingBySlot;
  private final @Nullable Origin[] origins;
  private @Nullable Origin lastOrigin;
  private @Nullable Origin lastSpilled;

  /** Whether any register may be undefined. Until then, steps need no attention. */
  boolean exist;

  /** The read that a value came from, in one of the lanes that made it. */
  private record Origin(int position, int lane, Space space, long address, int bytes) {}

  UndefinedValues(Warp warp, int slots) {
    this.warp = warp;
    lanesBySlot = new int[slots];
    paddingBySlot = new int[slots];
    origins = new Origin[slots];
  }

  void clear() {
    if (exist) {
      Arrays.fill(lanesBySlot, 0);
      lastSpilled = null;
      exist = false;
    }
  }

  /** Returns the lanes in which a slot is undefined. */
  public int lanes(int slot) {
    return lanesBySlot[slot];
  }

  /** Says which of some lanes are undefined in a slot, where the value came from other lanes. */
  public void set(int slot, int lanes, int undefined) {
    if (exist) {
      mark(slot, lanes, undefined, lastOrigin);
    }
  }

  private void mark(int slot, int lanes, int undefined, @Nullable Origin origin) {
    lanesBySlot[slot] = (lanesBySlot[slot] & ~lanes) | (undefined & lanes);
    if ((undefined & lanes) != 0) {
      origins[slot] = origin;
      lastOrigin = origin;
    }
  }

  /** Passes undefined values through a step that is about to run for some of the active lanes. */
  void before(Step step, int active, int lanes) {
    DataFlow flow = step.flow();
    if (step.guard() != Step.UNGUARDED) {
      requireDefined(step.guard(), active, "decides by");
    }
    for (int slot : flow.addresses()) {
      requireDefined(slot, lanes, "takes its address from");
    }
    int any = 0;
    int all = flow.sources().length == 0 ? 0 : Warp.ALL;
    int notPadding = flow.onlyCopies() ? 0 : Warp.ALL;
    Origin origin = null;
    for (int slot : flow.sources()) {
      any |= lanesBySlot[slot];
      all &= lanesBySlot[slot];
      notPadding |= lanesBySlot[slot] & ~paddingBySlot[slot];
      origin = (lanesBySlot[slot] & lanes) != 0 ? origins[slot] : origin;
    }
    int undefined = (any & lanes) == 0 ? 0 : resultOf(flow, any, all);
    for (int slot : flow.destinations()) {
      mark(slot, lanes, undefined, origin);
      markPadding(slot, lanes, ~notPadding);
    }
  }

  private void markPadding(int slot, int lanes, int padding) {
    paddingBySlot[slot] = (paddingBySlot[slot] & ~lanes) | (padding & lanes);
  }

  private int resultOf(DataFlow flow, int any, int all) {
    int[] from = flow.sources();
    return switch (flow.rule()) {
      case ANY -> any;
      case ALL -> all;
      case DIFFERENCE -> any & ~all;
      case MEMORY -> 0;
      case SELECT -> {
        int first = warp.lanesWhere(from[2]);
        yield lanes(from[2]) | (lanes(from[0]) & first) | (lanes(from[1]) & ~first);
      }
      case AND, OR -> {
        int flip = flow.rule() == DataFlow.Rule.AND ? 0 : Warp.ALL;
        yield all
            | (lanes(from[0]) & (warp.lanesWhere(from[1]) ^ flip))
            | (lanes(from[1]) & (warp.lanesWhere(from[0]) ^ flip));
      }
    };
  }

  private void requireDefined(int slot, int lanes, String use) {
    int undefined = lanesBySlot[slot] & lanes;
    Origin origin = origins[slot];
    if (undefined != 0 && origin != null) {
      warp.report(
          Kind.UNINITIALIZED_READ,
          Integer.numberOfTrailingZeros(undefined),
          origin.position,
          () ->
              "%s a value from %s, which in thread %s %s"
                  .formatted(
                      use,
                      Messages.step(warp.block.grid, origin.position),
                      Messages.point(warp.thread(origin.lane)),
                      describe(origin)));
    }
  }

  private String describe(Origin read) {
    return Messages.deed(warp, read.lane, Mode.READ, read.bytes, read.space, read.address)
        + " that nothing has written. Write them first, or wait for what does";
  }

  /** Follows the current step's access, and returns the lanes that were first to write bytes. */
  int onAccess(Mode mode, Page page, int[] offsets, int bytes, int lanes) {
    if (mode == Mode.WRITE || (mode == Mode.UPDATE && isExchange())) {
      int first = page.defined.addEach(offsets, lanes, bytes);
      if (exist) {
        store(page, offsets, bytes, lanes);
      }
      return first;
    }
    int lacking = page.defined.lacking(offsets, lanes, bytes);
    if (lacking != 0) {
      load(
          page,
          offsets,
          bytes,
          lacking,
          mode == Mode.READ ? structBytes(offsets, lanes, bytes) : 1);
    }
    if (mode == Mode.UPDATE && exist) {
      store(page, offsets, bytes, lanes);
    }
    return 0;
  }

  private boolean isExchange() {
    return warp.step().line().instruction().modifiers().contains("exch");
  }

  /** Returns the most that the lanes' structs may be aligned to, if all read the same member. */
  private static int structBytes(int[] offsets, int lanes, int bytes) {
    int first = offsets[Integer.numberOfTrailingZeros(lanes)];
    int differing = Math.max(Long.BYTES, bytes);
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      differing |= offsets[Integer.numberOfTrailingZeros(rest)] ^ first;
    }
    return Integer.lowestOneBit(differing);
  }

  /** Returns the lanes whose offset lies between a defined byte and the next aligned address. */
  private static int paddedLanes(ByteSet defined, int[] offsets, int at, int alignment, int lanes) {
    int found = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int start = (offsets[lane] + at) & -alignment;
      found |= defined.find(start, offsets[lane] + at - start, true) >= 0 ? 1 << lane : 0;
    }
    return found;
  }

  private void load(Page page, int[] offsets, int bytes, int lanes, int structBytes) {
    DataFlow flow = warp.step().flow();
    boolean isFollowed = flow.rule() == DataFlow.Rule.MEMORY && flow.destinations().length > 0;
    int whole = lanesWithout(page.defined, offsets, 0, bytes, lanes);
    whole &= isFollowed ? ~paddedLanes(page.defined, offsets, 0, structBytes, whole) : Warp.ALL;
    // A matrix's fragment may hold padding, unless its bytes are still on their way.
    boolean mayBePadding = isFollowed || (flow.destinations().length > 0 && warp.copies.isEmpty());
    boolean isAtomic = warp.step().line().instruction().opcode().equals("red");
    if (whole != 0 && (page.space == Space.GLOBAL || !(mayBePadding || isAtomic))) {
      Origin origin = origin(page, offsets, 0, bytes, whole);
      warp.report(Kind.UNINITIALIZED_READ, origin.lane, () -> describe(origin));
    } else if (isFollowed) {
      int size = bytes / flow.destinations().length;
      for (int i = 0; i < flow.destinations().length && size > 0; i++) {
        int undefined = lanesWithout(page.defined, offsets, i * size, size, lanes);
        if (undefined != 0) {
          boolean wasSpilled = page.space == Space.LOCAL && lastSpilled != null;
          Origin origin =
              wasSpilled ? lastSpilled : origin(page, offsets, i * size, size, undefined);
          mark(flow.destinations()[i], undefined, undefined, origin);
          markPadding(
              flow.destinations()[i],
              undefined,
              paddedLanes(page.defined, offsets, i * size, structBytes, undefined));
          exist = true;
        }
      }
    }
  }

  private static int lanesWithout(ByteSet defined, int[] offsets, int at, int bytes, int lanes) {
    int found = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      found |= defined.hasAny(offsets[lane] + at, bytes) ? 0 : 1 << lane;
    }
    return found;
  }

  private Origin origin(Page page, int[] offsets, int at, int bytes, int lanes) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    long start = page.space == Space.LOCAL ? -warp.stack.offsetOf(lane, 0) : page.base;
    return new Origin(warp.position(), lane, page.space, start + offsets[lane] + at, bytes);
  }

  private void store(Page page, int[] offsets, int bytes, int lanes) {
    DataFlow flow = warp.step().flow();
    int[] sources = flow.sources();
    if (flow.rule() != DataFlow.Rule.MEMORY || sources.length == 0) {
      return;
    }
    int size = bytes / sources.length;
    for (int i = 0; i < sources.length; i++) {
      int undefined = lanes & lanes(sources[i]);
      if (page.space == Space.GLOBAL) {
        undefined &= flow.onlyCopies() ? paddingBySlot[sources[i]] : 0;
        requireDefined(sources[i], lanes & ~undefined, "stores");
      }
      for (int rest = undefined; rest != 0; rest &= rest - 1) {
        page.defined.setRange(offsets[Integer.numberOfTrailingZeros(rest)] + i * size, size, false);
        lastSpilled = origins[sources[i]];
      }
    }
  }
}
