package dev.warpjar.backend.fake.schedule;

import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.ClusterBarrier;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Observers;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Gives a cluster's blocks their turns. It is reused for one cluster after another. Without
 * clusters, each block is one.
 */
final class ResidentCluster {
  private final Block[] places;
  private final ResidentBlock[] blocks;
  private final ClusterBarrier barrier = new ClusterBarrier();

  ResidentCluster(Grid grid, Observers observers) {
    places = new Block[(int) grid.request.cluster().count()];
    Arrays.setAll(places, rank -> new Block(grid, places, rank));
    blocks = new ResidentBlock[places.length];
    Observers.OfCluster watchers = observers.forCluster();
    Arrays.setAll(blocks, rank -> new ResidentBlock(places[rank], barrier, watchers));
  }

  void start(long number) {
    for (Block place : places) {
      place.start(number);
    }
    barrier.reset();
    for (ResidentBlock block : blocks) {
      block.start();
    }
  }

  /** Lists those that have not ended. */
  Stream<ResidentBlock> blocks() {
    return Arrays.stream(blocks).filter(block -> !block.hasEnded());
  }

  Progress run() {
    boolean isFruitful = false;
    for (ResidentBlock block : blocks) {
      isFruitful |= !block.hasEnded() && block.run() != Progress.WAITING;
    }
    ResidentBlock stuck = null;
    for (ResidentBlock block : blocks) {
      if (block.canRun()) {
        return isFruitful ? Progress.RUNNING : Progress.WAITING;
      }
      stuck = stuck == null && !block.hasEnded() ? block : stuck;
    }
    if (stuck != null) {
      throw stuck.deadlock();
    }
    return Progress.DONE;
  }
}
