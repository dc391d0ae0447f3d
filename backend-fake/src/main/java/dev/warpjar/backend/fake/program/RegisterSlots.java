package dev.warpjar.backend.fake.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lets registers whose lives do not overlap share a slot, by linear scan. nvcc declares a register
 * for each value, and a warp could not afford tens of thousands.
 */
public final class RegisterSlots {
  private final int[] first;
  private final int[] last;
  private final int[] slots;
  private int count;
  private int peakWords;

  RegisterSlots(Routine routine, List<BasicBlock> blocks, int[] positions) {
    int parts = routine.partBytes.size();
    first = new int[parts];
    last = new int[parts];
    slots = new int[parts];
    Arrays.fill(first, Integer.MAX_VALUE);
    Arrays.fill(last, -1);
    findLives(routine, blocks, positions);
    // A caller writes the parameters and reads the results.
    routine.parameters.forEach(this::keepThroughout);
    routine.results.forEach(this::keepThroughout);
    assign(routine.partBytes);
  }

  /** Returns the slot of a register's part, counted from the function's first. */
  public int of(int part) {
    return slots[part];
  }

  public int count() {
    return count;
  }

  /** Returns the most 32-bit words that are live at once. */
  public int peakWords() {
    return peakWords;
  }

  private void findLives(Routine routine, List<BasicBlock> blocks, int[] positions) {
    List<List<BasicBlock>> readers = emptyLists();
    List<List<BasicBlock>> writers = emptyLists();
    for (BasicBlock block : blocks) {
      for (int index = block.firstLine; index <= block.lastLine; index++) {
        Line line = routine.lines.get(index);
        for (int part : line.reads()) {
          cover(part, positions[index]);
          if (line.instruction().opcode().equals("wgmma")) {
            // It uses them until some later wait.
            cover(part, 0);
            cover(part, Integer.MAX_VALUE);
          }
          if (!endsWith(writers.get(part), block) && !endsWith(readers.get(part), block)) {
            readers.get(part).add(block);
          }
        }
        for (int part : line.overwrites()) {
          cover(part, positions[index]);
          writers.get(part).add(block);
        }
      }
    }
    // Each part is followed back from the blocks that read it to those that write it.
    int[] writes = new int[blocks.size()];
    int[] liveIn = new int[blocks.size()];
    Deque<BasicBlock> pending = new ArrayDeque<>();
    for (int part = 0; part < slots.length; part++) {
      int mark = part + 1;
      writers.get(part).forEach(block -> writes[block.rank] = mark);
      pending.addAll(readers.get(part));
      while (!pending.isEmpty()) {
        BasicBlock block = pending.pop();
        if (liveIn[block.rank] == mark) {
          continue;
        }
        liveIn[block.rank] = mark;
        cover(part, positions[block.firstLine]);
        for (BasicBlock predecessor : block.predecessors) {
          cover(part, positions[predecessor.lastLine]);
          if (writes[predecessor.rank] != mark) {
            pending.push(predecessor);
          }
        }
      }
    }
  }

  private List<List<BasicBlock>> emptyLists() {
    return IntStream.range(0, slots.length)
        .<List<BasicBlock>>mapToObj(_ -> new ArrayList<>(1))
        .toList();
  }

  private static boolean endsWith(List<BasicBlock> blocks, BasicBlock block) {
    return !blocks.isEmpty() && blocks.getLast().rank == block.rank;
  }

  private void keepThroughout(Symbol symbol) {
    if (symbol instanceof Symbol.Register register) {
      for (int part = register.first(); part < register.first() + register.parts(); part++) {
        cover(part, 0);
        cover(part, Integer.MAX_VALUE);
      }
    }
  }

  private void cover(int part, int position) {
    first[part] = Math.min(first[part], position);
    last[part] = Math.max(last[part], position);
  }

  private int[] usedPartsInOrderOf(int[] positions) {
    long[] pairs = new long[slots.length];
    int used = 0;
    for (int part = 0; part < slots.length; part++) {
      if (last[part] >= 0) {
        pairs[used++] = (long) positions[part] << Integer.SIZE | part;
      }
    }
    Arrays.sort(pairs, 0, used);
    return Arrays.stream(pairs, 0, used).mapToInt(pair -> (int) pair).toArray();
  }

  private void assign(List<Integer> partBytes) {
    int[] byEnd = usedPartsInOrderOf(last);
    int[] free = new int[slots.length];
    int freeCount = 0;
    int ended = 0;
    int words = 0;
    for (int part : usedPartsInOrderOf(first)) {
      for (; last[byEnd[ended]] < first[part]; ended++) {
        free[freeCount++] = slots[byEnd[ended]];
        words -= Math.ceilDiv(partBytes.get(byEnd[ended]), Integer.BYTES);
      }
      slots[part] = freeCount == 0 ? count++ : free[--freeCount];
      words += Math.ceilDiv(partBytes.get(part), Integer.BYTES);
      peakWords = Math.max(peakWords, words);
    }
  }
}
