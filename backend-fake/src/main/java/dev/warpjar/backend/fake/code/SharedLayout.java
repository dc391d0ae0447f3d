package dev.warpjar.backend.fake.code;

import java.util.ArrayList;
import java.util.List;

/**
 * A kernel's shared variables. Each has a MiB of addresses to itself, so that an index beyond one
 * does not land in the next.
 */
public final class SharedLayout {
  /** The variable that the cooperative groups library expects the system to set aside. */
  public static final int RESERVED = 0;

  /** The variable that all {@code extern __shared__} arrays stand for. */
  public static final int DYNAMIC = 1;

  public static final int RESERVED_BYTES = 1024;

  private static final int CELL_BITS = 20;
  private static final int GUARD_BYTES = 1 << 18;

  private final List<String> names =
      new ArrayList<>(List.of("reserved shared memory", "dynamic shared memory"));
  private final List<Integer> sizes = new ArrayList<>(List.of(0, 0));
  private long staticBytes;

  /** Adds a variable, and returns its address. */
  public long add(String name, int bytes, int alignment) {
    names.add("shared array " + name);
    sizes.add(bytes);
    staticBytes = Math.ceilDiv(staticBytes, alignment) * alignment + bytes;
    return addressOf(sizes.size() - 1);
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

  public static long addressOf(int variable) {
    return ((long) variable << CELL_BITS) + GUARD_BYTES;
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
