package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Barriers;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import java.util.Arrays;

/** What the search for races knows about one resident block. */
public final class BlockRaces {
  public final BlockClocks clocks;
  final LaunchRaces launch;
  private final Block block;
  private final SharedHistory[] shared;

  /** For each barrier, the past of the warps that have arrived without waiting. */
  private final Clock[] arrived = new Clock[Barriers.COUNT];

  public BlockRaces(LaunchRaces launch, Block block) {
    this.launch = launch;
    this.block = block;
    clocks = new BlockClocks(block.grid.request.grid().count(), block.warpCount);
    shared = new SharedHistory[block.shared.length];
    Arrays.setAll(
        shared, variable -> new SharedHistory(block.grid, block.shared[variable].bytes.length));
  }

  public void start() {
    boolean timeRestarts = clocks.start(block.number());
    for (SharedHistory array : shared) {
      array.restart(timeRestarts);
    }
    Arrays.fill(arrived, Clock.ZERO);
  }

  SharedHistory of(Page page) {
    return shared[(int) SharedLayout.variableAt(page.base)];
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
      of(page).flags.endPhase(offset);
    }
  }

  public void onPhaseSeen(Page page, int offset, int warp, int lane) {
    if (page.space == Space.SHARED) {
      clocks.learn(warp, 1 << lane, of(page).flags.ofEndedPhases(offset));
    }
  }
}
