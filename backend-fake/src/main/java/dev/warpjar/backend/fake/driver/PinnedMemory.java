package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.memory.AddressSpace;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.MappedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The native host memory that a driver has given out, and its addresses on the devices. */
final class PinnedMemory implements MappedMemory {
  private static final int ALIGNMENT = 4096;

  private final FakeDriver driver;
  private final AddressSpace addresses;
  private final Map<Long, Arena> arenas = new ConcurrentHashMap<>();
  private final Map<Long, Allocation> mappings = new ConcurrentHashMap<>();

  /** The host's side of a copy. */
  final class Range {
    private final MemorySegment bytes;
    private final long start;
    private final long offset;

    private Range(MemorySegment pinned, long offset, long length) {
      bytes = pinned.asSlice(offset, length);
      start = pinned.address();
      this.offset = offset;
    }

    /** Returns the bytes, checked against what the device does to them in place. */
    MemorySegment use(RangeChecks checks) {
      if (!bytes.scope().isAlive()) {
        throw checks.refusal(true, bytes.byteSize(), "offset " + offset + " of a pinned buffer");
      }
      Allocation mapping = mappings.get(start);
      if (mapping != null) {
        checks.use(mapping.address + offset, bytes.byteSize());
      }
      return bytes;
    }
  }

  PinnedMemory(FakeDriver driver) {
    this.driver = driver;
    addresses = driver.addresses;
  }

  @SuppressWarnings("MustBeClosedChecker") // free closes it.
  MemorySegment allocate(long bytes) {
    try {
      // The system might grant more than it has, and then kill the JVM for using it.
      addresses.budget.take(bytes);
    } catch (HeapBudget.Exhausted e) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, "cuMemHostAlloc", "raise -Xmx");
    }
    Arena arena = Arena.ofShared();
    MemorySegment pinned = arena.allocate(bytes, ALIGNMENT);
    arenas.put(pinned.address(), arena);
    poison(pinned);
    return pinned;
  }

  private static void poison(MemorySegment fresh) {
    long size = fresh.byteSize();
    long filled = Math.min(Long.BYTES, size);
    MemorySegment.copy(MemorySegment.ofArray(new long[] {Page.POISON}), 0, fresh, 0, filled);
    for (; filled < size; filled *= 2) {
      MemorySegment.copy(fresh, 0, fresh, filled, Math.min(filled, size - filled));
    }
  }

  Range range(MemorySegment pinned, long offset, long bytes) {
    return new Range(pinned, offset, bytes);
  }

  @Override
  public synchronized long deviceAddress(long context, MemorySegment pinned) {
    String call = "cuMemHostGetDevicePointer";
    driver.usable(context, call);
    if (!pinned.scope().isAlive() || !arenas.containsKey(pinned.address())) {
      throw new DriverException(
          DriverCodes.INVALID_VALUE, call, "give a live segment from allocatePinned");
    }
    Allocation mapping = mappings.computeIfAbsent(pinned.address(), _ -> addresses.map(pinned));
    if (mapping == null) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, call, "");
    }
    return mapping.address;
  }

  void free(MemorySegment pinned) {
    Arena arena = forget(pinned);
    if (arena == null) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuMemFreeHost", "");
    }
    arena.close();
    addresses.budget.give(pinned.byteSize());
  }

  private synchronized @Nullable Arena forget(MemorySegment pinned) {
    Allocation mapping = mappings.remove(pinned.address());
    if (mapping != null) {
      mapping.free();
    }
    return arenas.remove(pinned.address());
  }
}
