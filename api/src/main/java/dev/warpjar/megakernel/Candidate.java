package dev.warpjar.megakernel;

import dev.warpjar.model.DeviceFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A strategy on a grid.
 *
 * @param slot names it from run to run, while its grid follows the size; below {@link #SLOTS}
 */
record Candidate(Strategy strategy, int blocks, int slot) {
  static final int SLOTS = 12;

  private static final int GRAPH_SLOT = 0;
  private static final int HOST_LOOP_SLOT = 1;
  private static final int ONE_BLOCK_SLOT = 2;

  /** Lists those that the card can run and the caller allows. */
  static List<Candidate> all(PhaseGraph graph, Capacity capacity, Iteration iteration) {
    List<Candidate> all = new ArrayList<>(8);
    int resident = capacity.multiprocessors() * capacity.phaseBlocksEach();
    int blocks =
        iteration.blocks > 0
            ? iteration.blocks
            : (int) Math.min(resident, capacity.wantedBlocks(iteration));
    if (isAllowed(Strategy.FUSED, graph, capacity, iteration)) {
      addFused(all, capacity, iteration);
    }
    if (isAllowed(Strategy.GRAPH, graph, capacity, iteration)) {
      all.add(new Candidate(Strategy.GRAPH, blocks, GRAPH_SLOT));
    }
    if (isAllowed(Strategy.HOST_LOOP, graph, capacity, iteration)) {
      all.add(new Candidate(Strategy.HOST_LOOP, blocks, HOST_LOOP_SLOT));
    }
    return all;
  }

  /** A barrier costs more the more blocks it holds, so a smaller grid often wins. */
  private static void addFused(List<Candidate> all, Capacity capacity, Iteration iteration) {
    int slot = ONE_BLOCK_SLOT;
    if (iteration.blocks > 0) {
      all.add(new Candidate(Strategy.FUSED, iteration.blocks, SLOTS - 1));
      return;
    }
    all.add(new Candidate(Strategy.FUSED, 1, slot));
    long most =
        Math.min(
            capacity.wantedBlocks(iteration),
            (long) capacity.multiprocessors() * capacity.fusedBlocksEach());
    for (long blocks = capacity.multiprocessors();
        all.getLast().blocks < most && slot < SLOTS - 2;
        blocks *= 2) {
      all.add(new Candidate(Strategy.FUSED, (int) Math.min(blocks, most), ++slot));
    }
  }

  private static boolean isAllowed(
      Strategy strategy, PhaseGraph graph, Capacity capacity, Iteration iteration) {
    return (iteration.strategy == null || iteration.strategy == strategy)
        && obstacle(strategy, graph, capacity, iteration).isEmpty();
  }

  /** Says why a strategy cannot run. */
  static Optional<String> obstacle(
      Strategy strategy, PhaseGraph graph, Capacity capacity, Iteration iteration) {
    return switch (strategy) {
      case FUSED -> {
        int resident = capacity.multiprocessors() * capacity.fusedBlocksEach();
        if (!capacity.caps().supports(DeviceFeature.COOPERATIVE_LAUNCH)) {
          yield Optional.of("the device or its backend has no cooperative launch");
        }
        yield Math.max(1, iteration.blocks) > resident
            ? Optional.of("only " + resident + " blocks of the fused kernel are resident at once")
            : Optional.empty();
      }
      case GRAPH -> {
        if (!capacity.caps().supports(DeviceFeature.GRAPHS)) {
          yield Optional.of("the backend has no graphs");
        }
        yield graph.hasCondition() && !capacity.caps().supports(DeviceFeature.GRAPH_LOOPS)
            ? Optional.of("the driver or the backend has no while nodes")
            : Optional.empty();
      }
      case HOST_LOOP -> Optional.empty();
    };
  }
}
