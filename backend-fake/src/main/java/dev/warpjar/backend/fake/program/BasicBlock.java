package dev.warpjar.backend.fake.program;

import java.util.ArrayList;
import java.util.List;

/** Lines that are entered only at the first and left only after the last. */
final class BasicBlock {
  final int firstLine;
  final List<BasicBlock> successors = new ArrayList<>(2);
  final List<BasicBlock> predecessors = new ArrayList<>(2);
  int lastLine;

  /** Its place in reverse postorder, in which only a loop's edge leads to no higher rank. */
  int rank;

  int loopDepth;

  BasicBlock(int firstLine) {
    this.firstLine = firstLine;
  }

  /** Cuts a function into blocks, and returns the first. Predecessors are left empty. */
  static BasicBlock split(List<Line> lines) {
    BasicBlock[] startingAt = new BasicBlock[lines.size()];
    startingAt[0] = new BasicBlock(0);
    for (int i = 0; i < lines.size() - 1; i++) {
      if (lines.get(i).endsBlock()) {
        startingAt[i + 1] = new BasicBlock(i + 1);
      }
      lines.get(i).targets().forEach(target -> startingAt[target] = new BasicBlock(target));
    }
    BasicBlock block = startingAt[0];
    for (int i = 0; i < lines.size(); i++) {
      block = startingAt[i] != null ? startingAt[i] : block;
      block.lastLine = i;
      for (int target : lines.get(i).targets()) {
        block.successors.add(startingAt[target]);
      }
      if (lines.get(i).fallsThrough() && startingAt[i + 1] != null) {
        block.successors.add(startingAt[i + 1]);
      }
    }
    return startingAt[0];
  }
}
