package dev.warpjar.backend.fake.program;

import java.util.ArrayList;
import java.util.List;

/** A routine's lines in the order in which a warp prefers them, and its registers' slots. */
public final class Arrangement {
  /** One position in the code: a line, or a jump to a line that no longer follows. */
  public record Entry(int line, boolean isJump) {}

  public final Routine routine;
  public final List<Entry> entries = new ArrayList<>();
  public final RegisterSlots slots;

  private final int[] positions;

  public Arrangement(Routine routine) {
    this.routine = routine;
    List<BasicBlock> blocks = BlockOrder.of(BasicBlock.split(routine.lines));
    positions = new int[routine.lines.size()];
    for (int i = 0; i < blocks.size(); i++) {
      BasicBlock block = blocks.get(i);
      for (int line = block.firstLine; line <= block.lastLine; line++) {
        positions[line] = entries.size();
        entries.add(new Entry(line, false));
      }
      int following = i + 1 < blocks.size() ? blocks.get(i + 1).firstLine : -1;
      if (routine.lines.get(block.lastLine).fallsThrough() && following != block.lastLine + 1) {
        entries.add(new Entry(block.lastLine + 1, true));
      }
    }
    slots = new RegisterSlots(routine, blocks, positions);
  }

  public int positionOf(int line) {
    return positions[line];
  }
}
