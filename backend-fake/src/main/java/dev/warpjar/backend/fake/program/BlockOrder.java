package dev.warpjar.backend.fake.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Orders blocks so that a join follows its branches and an exit follows its loop. A warp runs the
 * lanes that are furthest behind, so in this order they meet again where a GPU's would, and only a
 * loop jumps backward.
 */
final class BlockOrder {
  private BlockOrder() {}

  /** Returns the blocks that can be reached, and fills in their predecessors. */
  static List<BasicBlock> of(BasicBlock entry) {
    List<BasicBlock> ranked = Postorder.of(entry, block -> block.successors).reversed();
    int rank = 0;
    for (BasicBlock block : ranked) {
      block.rank = rank++;
      block.successors.forEach(successor -> successor.predecessors.add(block));
    }
    int[] lastLoop = new int[ranked.size()];
    int[] unplacedPredecessors = new int[ranked.size()];
    for (BasicBlock block : ranked) {
      deepenLoop(block, lastLoop);
      for (BasicBlock predecessor : block.predecessors) {
        unplacedPredecessors[block.rank] += predecessor.rank < block.rank ? 1 : 0;
      }
    }
    Queue<BasicBlock> ready =
        new PriorityQueue<>(
            Comparator.<BasicBlock>comparingInt(block -> -block.loopDepth)
                .thenComparingInt(block -> block.firstLine));
    ready.add(entry);
    List<BasicBlock> order = new ArrayList<>();
    while (!ready.isEmpty()) {
      BasicBlock block = ready.remove();
      order.add(block);
      for (BasicBlock next : block.successors) {
        if (next.rank > block.rank && --unplacedPredecessors[next.rank] == 0) {
          ready.add(next);
        }
      }
    }
    return order;
  }

  /** If a block heads a loop, counts that loop for each block on a way back to it. */
  private static void deepenLoop(BasicBlock header, int[] lastLoop) {
    Deque<BasicBlock> pending = new ArrayDeque<>(header.predecessors);
    while (!pending.isEmpty()) {
      BasicBlock block = pending.pop();
      if (block.rank >= header.rank && lastLoop[block.rank] != header.rank + 1) {
        lastLoop[block.rank] = header.rank + 1;
        block.loopDepth++;
        pending.addAll(block.predecessors);
      }
    }
  }
}
