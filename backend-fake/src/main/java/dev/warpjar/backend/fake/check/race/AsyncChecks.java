package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.AsyncObserver.Group;
import dev.warpjar.backend.fake.machine.AsyncObserver.Proxy;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warpgroup;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a warp's asynchronous operations for races and missing proxy fences. Each comes after the
 * past of the lane that starts it, and before only those who wait for it.
 */
public final class AsyncChecks {
  private static final Ordering REDUCING =
      new Ordering(Ordering.Scope.DEVICE, false, Ordering.Acquire.NEVER);
  private static final long UNTRACKED = 0;

  private final Threads warp;
  private final BlockRaces block;
  private final BlockClocks clocks;
  private final CommandChecks commands;
  private final Map<Committer, CommitGroups> groups = new HashMap<>();
  private int copyingLanes;

  // The operation under way.
  private int lane;
  private Proxy proxy = Proxy.ASYNC;
  private long readStamp;
  private long writeStamp;
  private boolean isCopy;
  private boolean isProduct;
  private @Nullable SharedOwner visited;

  private record Committer(Group group, int lane) {}

  public AsyncChecks(Threads warp, BlockRaces block) {
    this.warp = warp;
    this.block = block;
    clocks = block.clocks;
    commands = new CommandChecks(warp, block);
  }

  public void start() {
    groups.clear();
    copyingLanes = 0;
  }

  /** Returns the lane that has started the operation under way. */
  public int lane() {
    return lane;
  }

  private void begin(int lane, Proxy proxy, long readStamp, long writeStamp) {
    this.lane = lane;
    this.proxy = proxy;
    this.readStamp = readStamp;
    this.writeStamp = writeStamp;
    isCopy = readStamp != UNTRACKED;
    isProduct = false;
    visited = null;
  }

  public void onCountedCopy(int lane, Page barrier, int offset) {
    SharedHistory array = SharedHistory.of(barrier);
    long stamp = array.owner.stampOfBarrier(barrier.base + offset);
    begin(lane, Proxy.ASYNC, stamp, stamp);
    array.flags.promise(offset, clocks.pastOf(warp.index, 1 << lane));
    array
        .history()
        .visit(
            offset,
            Long.BYTES,
            clocks,
            false,
            (at, earlier, site, wrote) -> {
              if (!Site.has(site, Site.STRONG) && !follows(earlier)) {
                warp.report(
                    Kind.DATA_RACE,
                    lane,
                    () ->
                        deed(Mode.UPDATE, barrier, at, Long.BYTES)
                            + block.describeUnordered(earlier, site, wrote)
                            + "Call cluster.sync() after the mbarriers are initialized");
              }
            });
  }

  public void onGroupedCopy(int lane) {
    copyingLanes |= 1 << lane;
    begin(lane, Proxy.ASYNC, stampOf(Group.COPY_SOURCES, lane), stampOf(Group.COPIES, lane));
  }

  public void onUntrackedRead(int lane, Proxy proxy) {
    begin(lane, proxy, UNTRACKED, UNTRACKED);
  }

  public void onProductStart() {
    begin(0, Proxy.ASYNC, stampOf(Group.PRODUCTS, 0), UNTRACKED);
    isCopy = false;
    isProduct = true;
    // A GPU starts a product only when all four warps have issued it.
    block.beforeProducts[warpgroup()] =
        block.beforeProducts[warpgroup()].join(clocks.pastOf(warp.index, Lanes.ALL));
  }

  private int warpgroup() {
    return warp.index / Warpgroup.WARPS;
  }

  private long stampOf(Group group, int lane) {
    return switch (group) {
      case COPY_SOURCES -> clocks.stamp(Agent.COPY_SOURCE, warp.index * Lanes.COUNT + lane);
      case COPIES -> clocks.stamp(Agent.COPY, warp.index * Lanes.COUNT + lane);
      case PRODUCTS -> clocks.stamp(Agent.PRODUCT, warpgroup());
    };
  }

  private CommitGroups groupsOf(Group group, int lane) {
    return groups.computeIfAbsent(new Committer(group, lane), _ -> new CommitGroups());
  }

  public void onCommit(Group group, int lanes) {
    if (group == Group.PRODUCTS) {
      groupsOf(group, 0)
          .commit(clocks.upToNow(stampOf(group, 0)).join(block.beforeProducts[warpgroup()]));
      return;
    }
    for (int rest = lanes & copyingLanes; rest != 0; rest &= rest - 1) {
      int each = Integer.numberOfTrailingZeros(rest);
      Clock sources = clocks.upToNow(stampOf(Group.COPY_SOURCES, each));
      groupsOf(Group.COPY_SOURCES, each).commit(sources);
      groupsOf(Group.COPIES, each)
          .commit(sources.join(clocks.upToNow(stampOf(Group.COPIES, each))));
    }
  }

  public void onWait(Group group, int lanes, int groupsLeft) {
    if (group == Group.PRODUCTS) {
      clocks.learn(warp.index, lanes, groupsOf(group, 0).allBut(groupsLeft));
      return;
    }
    for (int rest = lanes & copyingLanes; rest != 0; rest &= rest - 1) {
      int each = Integer.numberOfTrailingZeros(rest);
      clocks.learn(warp.index, 1 << each, groupsOf(group, each).allBut(groupsLeft));
    }
  }

  public void onFence(Proxy proxy, int lanes) {
    block.cluster.onFence(proxy, clocks.pastOf(warp.index, lanes));
  }

  /** Checks and remembers an access of the operation under way, to shared or global memory. */
  public void onAccess(Mode mode, Page page, Located range) {
    int offset = range.offsets[lane];
    long stamp = mode == Mode.READ ? readStamp : writeStamp;
    AccessHistory history;
    if (page.space == Space.SHARED) {
      SharedHistory array = SharedHistory.of(page);
      visit(array.owner, stamp, page.base + offset, () -> deed(mode, page, offset, range.bytes));
      history = array.history();
    } else {
      history =
          block.launch.history.historyOf(
              commands.check(
                  mode == Mode.UPDATE ? REDUCING : Ordering.WEAK, mode, page, range, range.lanes));
    }
    if (history == null) {
      return;
    }
    int site = Site.of(warp.position(), mode == Mode.UPDATE ? Site.STRONG : 0);
    long floor = page.space == Space.SHARED ? clocks.startStamp() : 1;
    AccessVisitor judge =
        (at, earlier, earlierSite, wrote) -> {
          if (!Site.has(site & earlierSite, Site.STRONG)
              && !(mode == Mode.READ && Site.has(earlierSite, Site.SILENT))) {
            judge(mode, earlier, earlierSite, wrote, () -> deed(mode, page, offset, range.bytes));
          }
        };
    history.visit(offset, range.bytes, clocks, mode != Mode.READ, judge);
    if (history.hasAsync()) {
      history.async().visit(offset, range.bytes, floor, mode != Mode.READ, judge);
    }
    if (mode == Mode.WRITE) {
      history.excuseFromFence(offset, range.bytes);
    }
    if (stamp != UNTRACKED) {
      history.async().add(offset, range.bytes, floor, stamp, site, mode != Mode.READ);
    }
  }

  private void visit(SharedOwner owner, long stamp, long address, Supplier<String> deed) {
    if (isCopy && owner != visited) {
      visited = owner;
      owner.onVisit(stamp, warp.position(), address);
      if (owner != block.memory) {
        block.requirePresent(owner, warp, lane, deed);
      }
    }
  }

  private boolean follows(long earlier) {
    return clocks.isBefore(earlier, clocks.stamp(warp.index) + lane)
        || (isProduct && clocks.covers(block.beforeProducts[warpgroup()], earlier));
  }

  private void judge(Mode mode, long earlier, int site, boolean wrote, Supplier<String> deed) {
    boolean isThreads = clocks.agentOf(earlier) == Agent.THREAD;
    if (!follows(earlier)) {
      warp.report(
          Kind.DATA_RACE,
          lane,
          () ->
              deed.get()
                  + (isThreads
                      ? block.describeUnordered(earlier, site, wrote)
                          + "Make this thread wait for that one at a barrier"
                      : block.describeInFlight(earlier, site, wrote)));
    } else if (mode == Mode.READ
        && isThreads
        && !Site.has(site, Site.COPIED)
        && clocks.isNear(earlier)
        && !clocks.covers(block.cluster.fenced(proxy), earlier)) {
      warp.report(
          Kind.MISSING_PROXY_FENCE,
          lane,
          () ->
              "%s, and may not see what %s wrote there. %s"
                  .formatted(
                      deed.get(),
                      warp.block.grid.describe(Site.position(site)),
                      proxy == Proxy.ASYNC
                          ? "Put fence.proxy.async after the write, before the barrier"
                          : "Put fence.proxy.tensormap::generic.acquire before the map's use"));
    }
  }

  private String deed(Mode mode, Page page, int offset, int bytes) {
    long address = page.base + offset;
    return Places.deed(
        warp,
        lane,
        mode,
        bytes,
        page.space,
        page.space == Space.SHARED
            ? warp.block.addressIn(SharedHistory.of(page).owner.block.rank, address)
            : address);
  }
}
