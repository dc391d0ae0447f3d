package dev.warpjar.backend.fake.memory;

import org.jspecify.annotations.Nullable;

/** What {@code malloc} and {@code free} in a kernel draw on. */
public final class DeviceHeap {

  private static final long OVERHEAD = 64;

  // Of 8 MiB, a GPU gives 7 and not 8,000,000 bytes.
  private static final long BOOKKEEPING = 1 << 20;

  private final AddressSpace addresses;
  private long capacity = 8 << 20;
  private long used;

  public DeviceHeap(AddressSpace addresses) {
    this.addresses = addresses;
  }

  public synchronized long capacity() {
    return capacity;
  }

  public synchronized void resize(long bytes) {
    capacity = bytes;
  }

  /** Returns null when there is no room. */
  public synchronized @Nullable Allocation malloc(long size) {
    if (size < 0 || size > capacity - BOOKKEEPING - used) {
      return null;
    }
    Allocation allocation = addresses.allocate(size, Allocation.Origin.MALLOC, "");
    used += allocation == null ? 0 : size + OVERHEAD;
    return allocation;
  }

  /** Frees what {@link #malloc} returned, and tells whether the address was such. */
  public synchronized boolean free(long address) {
    Allocation allocation = addresses.near(address);
    if (allocation == null
        || allocation.origin != Allocation.Origin.MALLOC
        || allocation.address != address
        || !allocation.free()) {
      return false;
    }
    used -= allocation.size + OVERHEAD;
    return true;
  }
}
