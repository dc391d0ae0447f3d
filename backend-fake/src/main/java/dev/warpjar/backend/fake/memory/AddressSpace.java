package dev.warpjar.backend.fake.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The global addresses of all devices of one backend.
 *
 * <p>Each allocation has cells of 256 MiB to itself, with at least 64 MiB unused on either side. So
 * an address that has strayed still tells which array it was meant for. Cells are handed out in a
 * circle, so a freed array's addresses stay invalid for the next 500,000 allocations. Only the
 * latest to be freed are remembered by name, or a long run's heap would grow.
 */
public final class AddressSpace {
  private static final int CELL_BITS = 28;
  private static final long GUARD_BYTES = 64 << 20;
  private static final int FIRST_CELL = 1 << 12;
  private static final int CELLS = (int) (0x7F00_0000_0000L >> CELL_BITS);
  private static final int ROW_CELLS = 1 << 10;
  private static final int FREED_REMEMBERED = 4096;
  private static final @Nullable Allocation[] EMPTY_ROW = new Allocation[ROW_CELLS];

  public final HeapBudget budget = new HeapBudget(Runtime.getRuntime().maxMemory() / 3 * 2);

  final Queue<Allocation> freed = new LinkedBlockingQueue<>();

  private final @Nullable Allocation[] @Nullable [] rows = new Allocation[CELLS / ROW_CELLS][];
  private int nextCell = FIRST_CELL;

  /** Returns a new allocation of at most 1 TiB, or null if no addresses are left. */
  public @Nullable Allocation allocate(long size, Allocation.Origin origin, String name) {
    return place(size, origin, name, null);
  }

  /** As {@link #allocate}, for addresses that lead to pinned memory. */
  public @Nullable Allocation map(MemorySegment pinned) {
    return place(pinned.byteSize(), Allocation.Origin.MAPPED, "", pinned);
  }

  private synchronized @Nullable Allocation place(
      long size, Allocation.Origin origin, String name, @Nullable MemorySegment pinned) {
    while (freed.size() > FREED_REMEMBERED) {
      forget(freed.remove());
    }
    int needed = (int) ((size + 2 * GUARD_BYTES) >> CELL_BITS) + 1;
    int run = 0;
    for (int tried = 0; run < needed; tried++, nextCell++) {
      if (tried > CELLS + needed) {
        return null;
      }
      if (nextCell == CELLS) {
        nextCell = FIRST_CELL;
        run = 0;
      }
      Allocation occupant = near((long) nextCell << CELL_BITS);
      run = occupant == null || occupant.isFreed() ? run + 1 : 0;
    }
    long address = ((long) (nextCell - needed) << CELL_BITS) + GUARD_BYTES;
    Allocation allocation = new Allocation(address, size, origin, name, pinned, this);
    for (int cell = nextCell - needed; cell < nextCell; cell++) {
      @Nullable Allocation[] row = rows[cell / ROW_CELLS];
      if (row == null) {
        row = new Allocation[ROW_CELLS];
        rows[cell / ROW_CELLS] = row;
      }
      row[cell % ROW_CELLS] = allocation;
    }
    return allocation;
  }

  @SuppressWarnings("ReferenceEquality")
  private void forget(Allocation allocation) {
    long last = (allocation.address + allocation.size + GUARD_BYTES) >> CELL_BITS;
    for (int cell = (int) (allocation.address >> CELL_BITS); cell <= last; cell++) {
      @Nullable Allocation[] row = rows[cell / ROW_CELLS];
      if (row != null && row[cell % ROW_CELLS] == allocation) {
        row[cell % ROW_CELLS] = null;
        if (Arrays.equals(row, EMPTY_ROW)) {
          rows[cell / ROW_CELLS] = null;
        }
      }
    }
  }

  /** Returns the allocation, live or lately freed, that an address is in or near; else null. */
  public @Nullable Allocation near(long address) {
    long cell = address >>> CELL_BITS;
    @Nullable Allocation[] row = cell < CELLS ? rows[(int) cell / ROW_CELLS] : null;
    return row == null ? null : row[(int) cell % ROW_CELLS];
  }
}
