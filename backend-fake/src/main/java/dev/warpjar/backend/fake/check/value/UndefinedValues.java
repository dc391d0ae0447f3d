package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;

/**
 * Follows undefined values through a warp: those from memory that nothing has written, and those
 * from lanes that are absent.
 *
 * <p>Compilers and libraries read past the valid part of shared and local arrays and then discard
 * the value. So such a read is reported only when its value decides a branch or an address, or
 * reaches global memory. A read of global bytes that are all undefined is reported at once.
 *
 * <p>The exception is a <i>gap</i>: what looks like a struct's padding, or lies beside a defined
 * value in a word. It may be copied anywhere, and stays undefined there.
 */
public final class UndefinedValues {
  private final Shadows shadows;
  private final Computations computations;
  private final Meetings meetings;
  private final Accesses accesses;
  private final AsyncValues async;

  public UndefinedValues(Threads warp, Spills spills) {
    shadows = new Shadows(warp);
    computations = new Computations(warp, shadows);
    meetings = new Meetings(warp, shadows);
    accesses = new Accesses(warp, shadows, spills);
    async = new AsyncValues(warp, shadows, spills);
  }

  public void start() {
    shadows.clear();
    accesses.start();
  }

  public void beforeStep(Step step, int active, int lanes) {
    DataFlow flow = step.flow();
    if (step.guard() != Step.UNGUARDED) {
      shadows.requireDefined(step.guard(), active, "decides by");
    }
    for (int slot : flow.addresses()) {
      shadows.requireDefined(slot, lanes, "takes its address from");
    }
    if (flow.rule().isCollective()) {
      meetings.onArrival(flow, lanes);
    } else if (flow.rule() != DataFlow.Rule.ATOMIC && flow.rule() != DataFlow.Rule.WARPGROUP) {
      computations.follow(step, lanes);
    }
  }

  public void onSet(int slot, int lanes) {
    shadows.define(slot, lanes);
  }

  public void onMeeting(int lanes, int group, long[] values, Runnable completion) {
    meetings.follow(lanes, group, values, completion);
  }

  /** Follows an access, and returns the lanes that were first to write bytes. */
  public int onAccess(Mode mode, Page page, Located at, Payload payload) {
    return accesses.follow(mode, page, at, payload);
  }

  /** Notes a copy's start, given the lanes whose bytes another copy in flight also writes. */
  public void onCopy(Page page, Located at, int contested) {
    accesses.onCopy(page, at, contested);
  }

  /** Follows an asynchronous access, which needs each value of a unit's size that it reads. */
  public void onRange(int lane, Mode mode, Page page, int offset, int length, int unit) {
    int unwritten = mode == Mode.WRITE ? -1 : AsyncValues.findUnwritten(page, offset, length, unit);
    if (unwritten >= 0 && !(page.space == Space.GLOBAL && accesses.readsPresetZeros(page))) {
      async.reportUnwritten(lane, page, unwritten, unit);
    }
    if (mode != Mode.READ) {
      async.onWrite(page, offset, length);
    }
  }

  public void onProduct(AsyncObserver.Product product) {
    async.onProduct(product);
  }

  /** Tells whether any register has undefined bits. */
  public boolean hasAny() {
    return !shadows.isEmpty();
  }
}
