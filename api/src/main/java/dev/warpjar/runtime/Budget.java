package dev.warpjar.runtime;

import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a pool's arrays hold, and their limit. */
final class Budget {
  final long limit;

  private final long deviceBytes;
  private final AtomicLong used = new AtomicLong();
  private volatile long mostUsed;

  Budget(long limit, long deviceBytes) {
    this.limit = limit;
    this.deviceBytes = deviceBytes;
  }

  long used() {
    return used.get();
  }

  /** Tells whether this much could be had if nothing else were allocated. */
  boolean couldEverFit(long bytes) {
    return bytes <= Math.min(limit, deviceBytes);
  }

  boolean hasRoomFor(long bytes) {
    return bytes <= limit - used.get();
  }

  /** Counts bytes as used. Returns whether more are used than ever since {@link #forgetPeak}. */
  boolean charge(long bytes) {
    long before;
    do {
      before = used.get();
      if (bytes > limit - before) {
        throw new DeviceOutOfMemoryException(
            "Cannot allocate %d bytes from a pool that uses %d of its budget of %d."
                    .formatted(bytes, before, limit)
                + " Close arrays that are no longer needed, or raise the budget.");
      }
    } while (!used.compareAndSet(before, before + bytes));
    boolean grows = before + bytes > mostUsed;
    if (grows && before + bytes <= deviceBytes) {
      mostUsed = before + bytes;
    }
    return grows;
  }

  void refund(long bytes) {
    used.addAndGet(-bytes);
  }

  void forgetPeak() {
    mostUsed = 0;
  }
}
