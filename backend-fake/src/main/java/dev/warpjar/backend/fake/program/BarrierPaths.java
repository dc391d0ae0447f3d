package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells threads that avoid one barrier from those that only return early. */
public final class BarrierPaths {
  private static final Set<String> WRITES = Set.of("st", "atom", "red");
  private static final Set<String> PRIVATE_SPACES = Set.of("local", "param");
  private static final Set<String> EXITS = Set.of("ret", "exit");
  private static final int NO_LINE = -1;

  private final List<Line> lines;
  private final int barrier;
  private final boolean isOptimized;

  /** Takes a routine's lines, and the index of the barrier among them. */
  public BarrierPaths(List<Line> lines, int barrier, boolean isOptimized) {
    this.lines = lines;
    this.barrier = barrier;
    this.isOptimized = isOptimized;
  }

  /** Tells whether a thread at a line has skipped the barrier, and rejoins the others to write. */
  public boolean isBypassedAt(int line) {
    BitSet ahead = reachable(line, NO_LINE);
    boolean isOneRoundBehind = ahead.get(barrier) && !reachable(0, barrier).get(line);
    if (isOneRoundBehind) {
      return false;
    }
    BitSet together =
        Stream.concat(Stream.of(line), linesIn(ahead).flatMap(from -> from.targets().stream()))
            .distinct()
            .filter(join -> mustPass(line, join) && mustPass(barrier, join))
            .map(join -> reachable(join, NO_LINE))
            .max(Comparator.comparingInt(BitSet::cardinality))
            .orElseGet(BitSet::new);
    return linesIn(together).anyMatch(BarrierPaths::isWrite) && !mayBeMergedEndings(together);
  }

  /** Tells whether another barrier is the same statement, copied when a loop was unrolled. */
  public boolean isCopiedAt(int other) {
    String source = lines.get(barrier).source();
    return isOptimized
        && !source.isEmpty()
        && source.equals(lines.get(other).source())
        && (leadsTo(barrier, barrier) || leadsTo(other, other))
        && (leadsTo(barrier, other) || leadsTo(other, barrier));
  }

  /**
   * nvcc merges the stores before an early return with those at the routine's end. What results has
   * no branch, and uses a register that each way into it has set.
   */
  private boolean mayBeMergedEndings(BitSet ending) {
    return isOptimized
        && linesIn(ending).noneMatch(line -> !line.targets().isEmpty() && line.fallsThrough())
        && linesIn(ending)
            .flatMap(line -> line.reads().stream())
            .distinct()
            .anyMatch(part -> writersOutside(ending, part) > 1);
  }

  private long writersOutside(BitSet excluded, int part) {
    return IntStream.range(0, lines.size())
        .filter(index -> !excluded.get(index) && lines.get(index).overwrites().contains(part))
        .count();
  }

  private static boolean isWrite(Line line) {
    Instruction instruction = line.instruction();
    return WRITES.contains(instruction.opcode())
        && instruction.modifiers().stream().noneMatch(PRIVATE_SPACES::contains);
  }

  private boolean mustPass(int start, int gate) {
    return linesIn(reachable(start, gate))
        .noneMatch(line -> EXITS.contains(line.instruction().opcode()));
  }

  private boolean leadsTo(int fromBarrier, int line) {
    return reachable(fromBarrier + 1, NO_LINE).get(line);
  }

  private Stream<Line> linesIn(BitSet indexes) {
    return indexes.stream().mapToObj(lines::get);
  }

  private BitSet reachable(int start, int avoided) {
    BitSet seen = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      int index = open.pop();
      if (index < lines.size() && index != avoided && !seen.get(index)) {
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
