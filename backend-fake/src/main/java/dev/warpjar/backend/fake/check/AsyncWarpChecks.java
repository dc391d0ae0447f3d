package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.check.race.AsyncChecks;
import dev.warpjar.backend.fake.check.race.BlockRaces;
import dev.warpjar.backend.fake.check.value.UndefinedValues;
import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import org.jspecify.annotations.Nullable;

/** Tells each check what it needs to know of one warp's asynchronous operations. */
final class AsyncWarpChecks implements AsyncObserver {
  final RegistersInFlight registers;
  private final Threads warp;
  private final AsyncChecks races;
  private final UndefinedValues values;
  private final @Nullable Slices slices;
  private final Located range = new Located();

  AsyncWarpChecks(Threads warp, BlockRaces block, UndefinedValues values, @Nullable Slices slices) {
    this.warp = warp;
    this.values = values;
    this.slices = slices;
    races = new AsyncChecks(warp, block);
    registers = new RegistersInFlight(warp);
    range.isRange = true;
  }

  void start() {
    races.start();
    registers.start();
  }

  @Override
  public void onCountedCopy(int lane, Page barrier, int offset) {
    races.onCountedCopy(lane, barrier, offset);
  }

  @Override
  public void onGroupedCopy(int lane) {
    races.onGroupedCopy(lane);
  }

  @Override
  public void onUntrackedRead(int lane, Proxy proxy) {
    races.onUntrackedRead(lane, proxy);
  }

  @Override
  public void onProductStart() {
    races.onProductStart();
  }

  @Override
  public void onAccess(Mode mode, Page page, int offset, int length, int unit) {
    int lane = races.lane();
    range.offsets[lane] = offset;
    range.bytes = length;
    range.lanes = 1 << lane;
    races.onAccess(mode, page, range);
    values.onRange(lane, mode, page, offset, length, unit);
    if (slices != null && page.space == Space.GLOBAL) {
      slices.check(warp, mode, page, range);
    }
  }

  @Override
  public void onProduct(Product product) {
    values.onProduct(product);
    registers.onProduct(product);
  }

  @Override
  public void onCommit(Group group, int lanes) {
    races.onCommit(group, lanes);
    if (group == Group.PRODUCTS) {
      registers.onCommit();
    }
  }

  @Override
  public void onWait(Group group, int lanes, int groupsLeft) {
    races.onWait(group, lanes, groupsLeft);
    if (group == Group.PRODUCTS) {
      registers.onWait(groupsLeft);
    }
  }

  @Override
  public void onFence(Proxy proxy, int lanes) {
    races.onFence(proxy, lanes);
  }
}
