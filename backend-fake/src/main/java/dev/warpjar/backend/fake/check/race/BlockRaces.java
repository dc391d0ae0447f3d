package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Barriers;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warpgroup;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import java.util.function.Supplier;

/** What the search for races knows about one resident block. */
public final class BlockRaces {
  public final BlockClocks clocks;
  final LaunchRaces launch;
  final ClusterRaces cluster;
  final SharedOwner memory;
  private final Block block;
  private final SharedHistory[] shared;

  /** For each barrier, the past of the warps that have arrived without waiting. */
  private final Clock[] arrived = new Clock[Barriers.COUNT];

  /** For each warpgroup, the past of its threads as it started its last product. */
  final Clock[] beforeProducts;

  /** Whether it has let the next kernel start. */
  boolean hasLaunchedDependents;

  private boolean hasMetCluster;

  public BlockRaces(ClusterRaces cluster, Block block) {
    this.cluster = cluster;
    this.block = block;
    launch = cluster.launch;
    Grid grid = block.grid;
    clocks =
        new BlockClocks(
            cluster.time,
            grid.request.grid().count(),
            block.warpCount,
            grid.program.isAsynchronous() || grid.request.manner().isDependent());
    memory = new SharedOwner(block, clocks);
    shared = new SharedHistory[block.shared.length];
    Arrays.setAll(shared, variable -> new SharedHistory(memory, block.shared[variable]));
    beforeProducts = new Clock[Math.ceilDiv(block.warpCount, Warpgroup.WARPS)];
  }

  /** A cluster's blocks start in order, before any of them runs. */
  public void start() {
    if (block.rank == 0) {
      cluster.start();
    }
    clocks.start(block.number(), block.rank);
    memory.start();
    for (SharedHistory array : shared) {
      array.restart(cluster.time.hasRestarted());
    }
    Arrays.fill(arrived, Clock.ZERO);
    Arrays.fill(beforeProducts, Clock.ZERO);
    hasMetCluster = hasLaunchedDependents = false;
  }

  public void onEnd(Threads warp) {
    memory.onEnd(warp);
  }

  /** Reports a lane's use of another block's memory, unless that block must be there. */
  void requirePresent(SharedOwner peer, Threads warp, int lane, Supplier<String> deed) {
    if (peer.hasExited()) {
      warp.report(
          Kind.ABSENT_BLOCK,
          lane,
          () -> deed.get() + ", which has exited. Call cluster.sync() before a block exits");
    } else if (!hasMetCluster) {
      warp.report(
          Kind.ABSENT_BLOCK,
          lane,
          () -> deed.get() + ", which may not have started. Call cluster.sync() first");
    }
  }

  public void onClusterArrival(int warp, int lanes, boolean releases) {
    Clock past = clocks.pastOf(warp, lanes);
    cluster.onArrival(releases ? past : clocks.published(warp, lanes, false), past);
  }

  public void onClusterWait(int warp, int lanes) {
    hasMetCluster = true;
    clocks.learn(warp, lanes, cluster.passed().published());
    memory.outlive(cluster.passed().whole());
  }

  public void onDependencyWait(int warp, int lanes) {
    if (block.grid.request.manner().isDependent()) {
      clocks.learn(warp, lanes, clocks.upToNow(clocks.dependencyStamp()));
    }
    if (!hasLaunchedDependents) {
      launch.ticket.holdDependents();
    }
  }

  public void onDependentsLaunched() {
    hasLaunchedDependents = true;
  }

  public void onArrival(int warp, int barrier) {
    arrived[barrier] = arrived[barrier].join(clocks.pastOf(warp, Lanes.ALL));
  }

  public void onBarrier(int barrier, int waitingWarps) {
    Clock past = arrived[barrier];
    arrived[barrier] = Clock.ZERO;
    if (Integer.bitCount(waitingWarps) == block.liveWarps()) {
      clocks.syncBlock();
      return;
    }
    for (int rest = waitingWarps; rest != 0; rest &= rest - 1) {
      past = past.join(clocks.pastOf(Integer.numberOfTrailingZeros(rest), Lanes.ALL));
    }
    for (int rest = waitingWarps; rest != 0; rest &= rest - 1) {
      clocks.learn(Integer.numberOfTrailingZeros(rest), Lanes.ALL, past);
    }
    clocks.shareFences(waitingWarps, Lanes.ALL);
  }

  public void onPhaseEnd(Page page, int offset) {
    if (page.space == Space.SHARED) {
      SharedHistory array = SharedHistory.of(page);
      array.flags.promise(offset, array.owner.copiesOf(page.base + offset));
      array.flags.endPhase(offset);
    }
  }

  public void onPhaseSeen(Page page, int offset, int warp, int lane) {
    if (page.space == Space.SHARED) {
      clocks.learn(warp, 1 << lane, SharedHistory.of(page).flags.ofEndedPhases(offset));
      memory.onPhaseSeen(page.base + offset);
    }
  }

  /** Goes on with a sentence about an access that races with a thread's, up to the remedy. */
  String describeUnordered(long stamp, int site, boolean wrote) {
    Grid grid = block.grid;
    return ", which block %s, thread %s %s with %s, and nothing orders the two. "
        .formatted(
            home(stamp),
            Messages.point(Block.coordinates(BlockClocks.threadOf(stamp), grid.request.block())),
            wrote ? "wrote" : "read",
            grid.describe(Site.position(site)));
  }

  /** Ends a sentence about an access that races with an agent's. */
  String describeInFlight(long stamp, int site, boolean wrote) {
    return ", which %s may still be %s for block %s. %s"
        .formatted(
            block.grid.describe(Site.position(site)),
            wrote ? "writing" : "reading",
            home(stamp),
            clocks.agentOf(stamp).remedy);
  }

  private String home(long stamp) {
    // Stamps lack the top bits of a huge grid's numbers.
    boolean isOwn = clocks.homeOf(stamp) == clocks.homeOf(clocks.stamp(0));
    return Messages.point(
        isOwn ? block.index() : Block.coordinates(clocks.homeOf(stamp), block.grid.request.grid()));
  }
}
