package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Tells a path that leaves a routine early from one that only goes round something. */
public final class Joins {
  private static final Set<String> WRITES = Set.of("st", "atom", "red");
  private static final Set<String> PRIVATE_SPACES = Set.of("local", "param");

  private Joins() {}

  /** Tells whether some write to memory can be reached from both of two lines. */
  public static boolean shareAWrite(List<Line> lines, int first, int second) {
    BitSet shared = reachable(lines, first);
    shared.and(reachable(lines, second));
    return shared.stream().anyMatch(line -> isWrite(lines.get(line).instruction()));
  }

  private static boolean isWrite(Instruction instruction) {
    return WRITES.contains(instruction.opcode())
        && instruction.modifiers().stream().noneMatch(PRIVATE_SPACES::contains);
  }

  private static BitSet reachable(List<Line> lines, int start) {
    BitSet seen = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      int index = open.pop();
      if (index < lines.size() && !seen.get(index)) {
        seen.set(index);
        open.addAll(lines.get(index).targets());
        if (lines.get(index).fallsThrough()) {
          open.push(index + 1);
        }
      }
    }
    return seen;
  }
}
