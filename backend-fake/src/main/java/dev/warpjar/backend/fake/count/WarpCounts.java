package dev.warpjar.backend.fake.count;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.machine.AddressPattern;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.CopyStage;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Observer;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.ptx.report.Metric;
import java.util.Set;

/** Counts what one warp does, and passes all that it hears on to the warp's other observer. */
final class WarpCounts implements Observer {
  private static final int REASON = 4;
  private static final int WIDEST_CONFIRMED = 16;
  private static final Set<String> COUNTED = Set.of("ld", "ldu", "st", "ldmatrix", "stmatrix");

  private final LaunchCounts counts;
  private final Threads warp;
  private final Observer others;

  // The step under way. It is heard of page by page.
  private final WarpAddresses global = new WarpAddresses();
  private final WarpAddresses shared = new WarpAddresses();
  private int position;
  private boolean isCounted;
  private boolean isMatrix;
  private boolean isLoad;

  WarpCounts(LaunchCounts counts, Threads warp, Observer others) {
    this.counts = counts;
    this.warp = warp;
    this.others = others;
  }

  @Override
  public void onStart() {
    others.onStart();
    warp.follow(REASON, true);
  }

  @Override
  public void beforeStep(Step step, int active, int lanes) {
    others.beforeStep(step, active, lanes);
    countAccess();
    var instruction = step.line().instruction();
    position = warp.position();
    isCounted =
        COUNTED.contains(instruction.opcode()) && !instruction.modifiers().contains("param");
    isMatrix = instruction.opcode().endsWith("matrix");
    counts.add(position, Metric.THREADS, Integer.bitCount(active));
    if (step.guard() != Step.UNGUARDED && instruction.opcode().equals("bra")) {
      counts.addTaken(position, Integer.bitCount(lanes));
      counts.add(position, Metric.DIVERGENT_BRANCHES, lanes != 0 && lanes != active ? 1 : 0);
    }
  }

  @Override
  public void onAccess(Ordering ordering, Mode mode, Page page, Located at, Payload payload) {
    if (isCounted) {
      isLoad = mode == Mode.READ;
      switch (page.space) {
        case GLOBAL -> global.add(page, at);
        case SHARED -> shared.add(page, at);
        case LOCAL ->
            counts.add(position, Metric.LOCAL_BYTES, (long) at.bytes * Integer.bitCount(at.lanes));
        default -> {}
      }
    }
    others.onAccess(ordering, mode, page, at, payload);
  }

  private void countAccess() {
    if (global.lanes != 0) {
      counts.add(position, isLoad ? Metric.LOAD_SECTORS : Metric.STORE_SECTORS, global.sectors());
      counts.add(
          position,
          isLoad ? Metric.NEEDED_LOAD_SECTORS : Metric.NEEDED_STORE_SECTORS,
          global.neededSectors());
      global.lanes = 0;
    }
    if (shared.lanes != 0) {
      counts.add(
          position,
          isLoad ? Metric.LOAD_CONFLICTS : Metric.STORE_CONFLICTS,
          shared.conflicts(isLoad && !isMatrix));
      counts.add(
          position, Metric.ESTIMATED_ACCESSES, isMatrix || shared.bytes > WIDEST_CONFIRMED ? 1 : 0);
      shared.lanes = 0;
    }
  }

  @Override
  public void onEnd() {
    countAccess();
    others.onEnd();
  }

  @Override
  public void onSet(int slot, int lanes) {
    others.onSet(slot, lanes);
  }

  @Override
  public boolean onSharedRead(AddressPattern pattern, int bias, int bytes) {
    return others.onSharedRead(pattern, bias, bytes);
  }

  @Override
  public void onCopy(Page page, Located at, long[] sources, CopyStage stage) {
    others.onCopy(page, at, sources, stage);
  }

  @Override
  public void onFence(Ordering ordering, int lanes) {
    others.onFence(ordering, lanes);
  }

  @Override
  public void onMeeting(int lanes, int group, long[] values, Runnable completion) {
    others.onMeeting(lanes, group, values, completion);
  }

  @Override
  public void onWarpSync(int lanes) {
    others.onWarpSync(lanes);
  }

  @Override
  public void onArrival(int barrier) {
    others.onArrival(barrier);
  }

  @Override
  public void onBarrier(int barrier, int waitingWarps) {
    others.onBarrier(barrier, waitingWarps);
  }

  @Override
  public void onPhaseEnd(Page page, int offset) {
    others.onPhaseEnd(page, offset);
  }

  @Override
  public void onPhaseSeen(Page page, int offset, int lane) {
    others.onPhaseSeen(page, offset, lane);
  }

  @Override
  public void onClusterArrival(int lanes, boolean releases) {
    others.onClusterArrival(lanes, releases);
  }

  @Override
  public void onClusterPhaseEnd() {
    others.onClusterPhaseEnd();
  }

  @Override
  public void onClusterWait(int lanes) {
    others.onClusterWait(lanes);
  }

  @Override
  public void onDependencyWait(int lanes) {
    others.onDependencyWait(lanes);
  }

  @Override
  public void onDependentsLaunched() {
    others.onDependentsLaunched();
  }

  @Override
  public AsyncObserver async() {
    return others.async();
  }
}
