package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The native host memory that a driver has given out. */
final class PinnedMemory {
  private static final int ALIGNMENT = 4096;

  private final HeapBudget budget;
  private final Map<Long, Arena> arenas = new ConcurrentHashMap<>();

  PinnedMemory(HeapBudget budget) {
    this.budget = budget;
  }

  @SuppressWarnings("MustBeClosedChecker") // free closes it.
  MemorySegment allocate(long bytes) {
    try {
      // The system might grant more than it has, and then kill the JVM for using it.
      budget.take(bytes);
    } catch (HeapBudget.Exhausted e) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, "cuMemHostAlloc", "raise -Xmx");
    }
    Arena arena = Arena.ofShared();
    MemorySegment pinned = arena.allocate(bytes, ALIGNMENT);
    arenas.put(pinned.address(), arena);
    return pinned;
  }

  void free(MemorySegment pinned) {
    Arena arena = arenas.remove(pinned.address());
    if (arena == null) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuMemFreeHost", "");
    }
    arena.close();
    budget.give(pinned.byteSize());
  }
}
