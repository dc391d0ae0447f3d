package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.check.race.AccessChecks;
import dev.warpjar.backend.fake.check.race.BlockRaces;
import dev.warpjar.backend.fake.check.race.ClusterRaces;
import dev.warpjar.backend.fake.check.value.Spills;
import dev.warpjar.backend.fake.check.value.UndefinedValues;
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
import dev.warpjar.backend.fake.memory.Space;
import org.jspecify.annotations.Nullable;

/** Tells each check what it needs to know of one warp. */
final class WarpChecks implements Observer {
  private final Threads warp;
  private final BlockRaces block;
  private final ClusterRaces cluster;
  private final AsyncWarpChecks async;
  private final Spills spills;
  private final AccessChecks races;
  private final UndefinedValues values;
  private final @Nullable Slices slices;

  WarpChecks(
      Threads warp,
      ClusterRaces cluster,
      BlockRaces block,
      Spills spills,
      @Nullable Slices slices) {
    this.warp = warp;
    this.block = block;
    this.spills = spills;
    this.slices = slices;
    races = new AccessChecks(warp, block);
    values = new UndefinedValues(warp, spills);
    this.cluster = cluster;
    async = new AsyncWarpChecks(warp, block, values, slices);
  }

  @Override
  public void onStart() {
    if (warp.index == 0) {
      block.start();
      spills.clear();
    }
    values.start();
    async.start();
  }

  @Override
  public void beforeStep(Step step, int active, int lanes) {
    async.registers.beforeStep(step, lanes);
    if (values.hasAny()) {
      values.beforeStep(step, active, lanes);
    }
  }

  @Override
  public void onSet(int slot, int lanes) {
    values.onSet(slot, lanes);
  }

  @Override
  public void onAccess(Ordering ordering, Mode mode, Page page, Located at, Payload payload) {
    if (page.space == Space.PARAM) {
      return;
    }
    // The first value in fresh memory is a change, even where it equals what lay there.
    int changed = at.changed | values.onAccess(mode, page, at, payload);
    if (page.space != Space.LOCAL) {
      races.check(ordering, mode, page, at, changed);
    }
    if (slices != null && page.space == Space.GLOBAL) {
      slices.check(warp, mode, page, at);
    }
  }

  @Override
  public boolean onSharedRead(AddressPattern pattern, int bias, int bytes) {
    return races.trySharedRead(pattern, bias, bytes);
  }

  @Override
  public void onCopy(Page page, Located at, long[] sources, CopyStage stage) {
    int contested = races.checkCopy(page, at, sources, stage);
    if (stage == CopyStage.STARTS) {
      values.onCopy(page, at, contested);
    }
  }

  @Override
  public void onFence(Ordering ordering, int lanes) {
    block.clocks.fence(warp.index, lanes, ordering);
  }

  @Override
  public void onMeeting(int lanes, int group, long[] left, Runnable completion) {
    values.onMeeting(lanes, group, left, completion);
  }

  @Override
  public void onWarpSync(int lanes) {
    block.clocks.syncLanes(warp.index, lanes, lanes == warp.live());
  }

  @Override
  public void onArrival(int barrier) {
    block.onArrival(warp.index, barrier);
  }

  @Override
  public void onBarrier(int barrier, int waitingWarps) {
    block.onBarrier(barrier, waitingWarps);
  }

  @Override
  public void onPhaseEnd(Page page, int offset) {
    block.onPhaseEnd(page, offset);
  }

  @Override
  public void onPhaseSeen(Page page, int offset, int lane) {
    block.onPhaseSeen(page, offset, warp.index, lane);
  }

  @Override
  public void onEnd() {
    block.onEnd(warp);
  }

  @Override
  public void onClusterArrival(int lanes, boolean releases) {
    block.onClusterArrival(warp.index, lanes, releases);
  }

  @Override
  public void onClusterPhaseEnd() {
    cluster.onPhaseEnd();
  }

  @Override
  public void onClusterWait(int lanes) {
    block.onClusterWait(warp.index, lanes);
  }

  @Override
  public void onDependencyWait(int lanes) {
    block.onDependencyWait(warp.index, lanes);
  }

  @Override
  public void onDependentsLaunched() {
    block.onDependentsLaunched();
  }

  @Override
  public AsyncObserver async() {
    return async;
  }
}
