package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A block, as the owner of shared memory that others use. It must have started before they do, and
 * must not exit until they have finished.
 */
final class SharedOwner {
  final Block block;
  private final BlockClocks clocks;
  private final Map<Long, Integer> barrierNumbers = new HashMap<>();

  /** The last of each agent, and of each thread of another block. */
  private final Map<Long, Visit> visits = new LinkedHashMap<>();

  private Clock outlived = Clock.ZERO;
  private int liveWarps;

  private record Visit(long stamp, int position, long address) {}

  SharedOwner(Block block, BlockClocks clocks) {
    this.block = block;
    this.clocks = clocks;
  }

  void start() {
    liveWarps = block.warpCount;
    outlived = Clock.ZERO;
    visits.clear();
    barrierNumbers.clear();
  }

  /** Returns a stamp for the copies that the {@code mbarrier} at an address counts. */
  long stampOfBarrier(long address) {
    return clocks.stamp(
        Agent.BARRIER, barrierNumbers.computeIfAbsent(address, _ -> barrierNumbers.size()));
  }

  /** Returns all those copies so far. */
  Clock copiesOf(long address) {
    return barrierNumbers.containsKey(address)
        ? clocks.upToNow(stampOfBarrier(address))
        : Clock.ZERO;
  }

  boolean hasExited() {
    return liveWarps == 0;
  }

  void onVisit(long stamp, int position, long address) {
    visits.put(BlockClocks.identityOf(stamp), new Visit(stamp, position, address));
  }

  /** A relaxed arrival publishes nothing, but has been made once its phase has ended. */
  void onPhaseSeen(long barrier) {
    if (block.cluster.length > 1) {
      visits.values().removeIf(visit -> visit.address == barrier);
    }
  }

  /** Notes accesses that one of its threads knows to have been made. */
  void outlive(Clock past) {
    outlived = outlived.join(past);
  }

  void onEnd(Threads warp) {
    if (--liveWarps > 0 || visits.isEmpty()) {
      return;
    }
    for (int each = 0; each < block.warpCount; each++) {
      outlive(clocks.pastOf(each, Lanes.ALL));
    }
    for (Visit visit : visits.values()) {
      if (!clocks.covers(outlived, visit.stamp)) {
        warp.report(Kind.ABSENT_BLOCK, 0, visit.position, () -> describe(warp, visit));
      }
    }
  }

  private String describe(Threads warp, Visit visit) {
    Agent agent = clocks.agentOf(visit.stamp);
    return "ends its block while %s of block %s may still use %s. %s"
        .formatted(
            block.grid.describe(visit.position),
            Messages.point(
                Block.coordinates(clocks.homeOf(visit.stamp), block.grid.request.grid())),
            Places.address(warp, 0, Space.SHARED, visit.address),
            agent == Agent.THREAD
                ? "Call cluster.sync() before a block exits"
                : "Wait for the copy before the block exits");
  }
}
