package dev.warpjar.megakernel;

import dev.warpjar.model.DeviceCaps;

/**
 * How a megakernel's blocks fill one card.
 *
 * @param threads those of one block
 * @param phaseBlocksEach how many blocks of the lightest phase a multiprocessor holds
 * @param fusedBlocksEach the same for the fused kernel, which is as heavy as its heaviest phase
 */
record Capacity(DeviceCaps caps, int threads, int phaseBlocksEach, int fusedBlocksEach) {
  int multiprocessors() {
    return caps.multiprocessorCount();
  }

  /** Returns the blocks that give each item of a usual round a thread. */
  long wantedBlocks(Iteration iteration) {
    return Math.max(1, (long) Math.ceil(iteration.items * iteration.density / threads));
  }

  /** Returns the largest grid that the planner may choose, which sizes per-block scratch. */
  int mostBlocks(Iteration iteration) {
    int resident = multiprocessors() * Math.max(phaseBlocksEach, fusedBlocksEach);
    return iteration.blocks > 0
        ? iteration.blocks
        : (int) Math.min(resident, wantedBlocks(iteration));
  }
}
