package dev.warpjar.backend.common;

import dev.warpjar.spi.Driver;

/**
 * Fills 8-byte elements, for which CUDA has no memset. A strided memset can write each half, but at
 * a small fraction of the memory's speed, so it only seeds copies that double the filled part.
 */
public final class WideFill {
  private static final long SEED_ELEMENTS = 8192;

  /** Queues {@code cuMemsetD2D32Async} with a pitch of 8 and a width of 1. */
  public interface EveryOtherWord {
    /** Sets {@code count} words, 8 bytes apart. */
    void set(long address, int word, long count);
  }

  private WideFill() {}

  /** Queues {@link Driver#fill} for elements of 8 bytes. */
  public static void queue(
      Driver driver,
      long context,
      long stream,
      long address,
      long bits,
      long count,
      EveryOtherWord strided) {
    int low = (int) bits;
    int high = (int) (bits >>> 32);
    if (low == high) {
      driver.fill(context, stream, address, low, Integer.BYTES, 2 * count);
      return;
    }
    long filled = Math.min(count, SEED_ELEMENTS);
    strided.set(address, low, filled);
    strided.set(address + Integer.BYTES, high, filled);
    while (filled < count) {
      long more = Math.min(filled, count - filled);
      driver.copyOnDevice(
          context, stream, address + filled * Long.BYTES, address, more * Long.BYTES);
      filled += more;
    }
  }
}
