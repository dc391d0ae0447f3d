package dev.warpjar.backend.fake.code;

import java.util.ArrayList;
import java.util.List;

/**
 * A kernel's shared variables. Each has a MiB of addresses to itself, so that an index beyond one
 * does not land in the next. If the layout is <i>packed</i>, the low bits of an address are its
 * offset on a GPU, by which swizzles and matrix descriptors go. The top bits name another block of
 * the cluster.
 */
public final class SharedLayout {
  /** The variable that the cooperative groups library expects the system to set aside. */
  public static final int RESERVED = 0;

  /** The variable that all {@code extern __shared__} arrays stand for. */
  public static final int DYNAMIC = 1;

  public static final int RESERVED_BYTES = 1024;

  private static final int CELL_BITS = 20;
  private static final int GUARD_BYTES = 1 << 18;
  private static final int RANK_SHIFT = 27;
  private static final int LEAST_ALIGNMENT = 16;

  private final List<String> names =
      new ArrayList<>(List.of("reserved shared memory", "dynamic shared memory"));
  private final List<Integer> sizes = new ArrayList<>(List.of(0, 0));
  private final List<Integer> offsets = new ArrayList<>(List.of(0, 0));
  private final boolean isPacked;
  private long staticBytes;

  public SharedLayout(boolean isPacked) {
    this.isPacked = isPacked;
  }

  /** Adds a variable, and returns its address. */
  public long add(String name, int bytes, int alignment) {
    names.add("shared array " + name);
    offsets.add(nextOffset(alignment));
    sizes.add(bytes);
    staticBytes = Math.ceilDiv(staticBytes, alignment) * alignment + bytes;
    return addressOf(sizes.size() - 1);
  }

  /** Puts the dynamic variable after all others, and returns its address. */
  public long addDynamic(int alignment) {
    offsets.set(DYNAMIC, nextOffset(alignment));
    return addressOf(DYNAMIC);
  }

  private int nextOffset(int alignment) {
    int end = sizes.size() == 2 ? RESERVED_BYTES : offsets.getLast() + sizes.getLast();
    int unit = Math.max(alignment, LEAST_ALIGNMENT);
    return isPacked ? Math.ceilDiv(end, unit) * unit % GUARD_BYTES : 0;
  }

  /** Returns the address that has an offset of a packed layout. */
  public long addressAt(int offset) {
    int variable = offset >= offsets.get(DYNAMIC) ? DYNAMIC : sizes.size() - 1;
    while (variable > DYNAMIC && offsets.get(variable) > offset) {
      variable--;
    }
    return ((long) (offset < RESERVED_BYTES ? RESERVED : variable) << CELL_BITS)
        + GUARD_BYTES
        + offset;
  }

  /** Tells whether the variables leave the top bits of an address free. */
  public boolean hasRoomForRanks() {
    return count() <= 1 << (RANK_SHIFT - CELL_BITS);
  }

  /** Returns the address of the same place in the block of a rank. */
  public static long inPeer(long address, int rank) {
    return local(address) | (rank + 1L) << RANK_SHIFT;
  }

  /** Returns an address without its rank. */
  public static long local(long address) {
    return address & ((1 << RANK_SHIFT) - 1);
  }

  /** Returns the rank that an address names, or -1 for the own block. */
  public static long rankAt(long address) {
    return (address >>> RANK_SHIFT) - 1;
  }

  /** Makes the reserved variable usable, and returns its address. */
  public long reserve() {
    sizes.set(RESERVED, RESERVED_BYTES);
    return addressOf(RESERVED);
  }

  /** Returns the room that the variables take on a GPU, where they lie side by side. */
  public long staticBytes() {
    return staticBytes;
  }

  public long addressOf(int variable) {
    return ((long) variable << CELL_BITS) + GUARD_BYTES + offsets.get(variable);
  }

  /** Returns the variable that an address is in or near, if there are that many. */
  public static long variableAt(long address) {
    return address >>> CELL_BITS;
  }

  public int count() {
    return sizes.size();
  }

  public String name(int variable) {
    return names.get(variable);
  }

  public int size(int variable) {
    return sizes.get(variable);
  }
}
