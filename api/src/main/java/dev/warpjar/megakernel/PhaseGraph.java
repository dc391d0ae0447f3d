package dev.warpjar.megakernel;

import java.util.List;
import java.util.Objects;

/**
 * A megakernel's declaration. Sets of phases and of buffers are bit masks of their indices. The
 * build has refused cycles, more than 32 phases and more than 12 buffers.
 */
final class PhaseGraph {
  final String name;
  final List<Phase> phases;
  final List<Buffer> buffers;
  final Stop stop;
  final int usedByCondition;

  private final int hash;

  /** What can end a run before its round limit. */
  enum Stop {
    COUNT,
    VOTES,
    FUNCTION
  }

  record Phase(String name, int after, int uses) {}

  record Buffer(String name, long bytesPerItem, long bytesPerBlock, long fixedBytes) {
    private static final int ALIGNMENT = 256;

    /** More than any device has, and small enough that all the buffers' sum cannot overflow. */
    private static final long MOST_BYTES = 1L << 58;

    long bytes(long items, int blocks) {
      double estimate =
          (double) bytesPerItem * items + (double) bytesPerBlock * blocks + fixedBytes;
      if (estimate >= MOST_BYTES) {
        return MOST_BYTES;
      }
      long exact = bytesPerItem * items + bytesPerBlock * blocks + fixedBytes;
      return Math.ceilDiv(exact, ALIGNMENT) * ALIGNMENT;
    }
  }

  PhaseGraph(
      String name, List<Phase> phases, List<Buffer> buffers, Stop stop, int usedByCondition) {
    this.name = name;
    this.phases = List.copyOf(phases);
    this.buffers = List.copyOf(buffers);
    this.stop = stop;
    this.usedByCondition = usedByCondition;
    this.hash = Objects.hash(name, phases, buffers, stop, usedByCondition);
  }

  static boolean has(int set, int index) {
    return (set >>> index & 1) != 0;
  }

  long[] bufferBytes(long items, int blocks) {
    long[] bytes = new long[buffers.size()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = buffers.get(i).bytes(items, blocks);
    }
    return bytes;
  }

  boolean hasCondition() {
    return stop != Stop.COUNT;
  }

  @Override
  public boolean equals(Object other) {
    return other == this
        || (other instanceof PhaseGraph that
            && name.equals(that.name)
            && phases.equals(that.phases)
            && buffers.equals(that.buffers)
            && stop == that.stop
            && usedByCondition == that.usedByCondition);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
