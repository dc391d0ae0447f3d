package dev.warpjar.backend.fake.schedule;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The clusters of a launch that have yet to start, which may be single blocks, and the failure that
 * ends it early.
 */
final class BlockQueue {
  final long count;
  private final AtomicLong next = new AtomicLong();
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

  BlockQueue(long count) {
    this.count = count;
  }

  /** Returns the number of the next one, or -1. They start in order, as some kernels need. */
  long claim() {
    long block = next.getAndIncrement();
    return block < count ? block : -1;
  }

  long unstarted() {
    return Math.max(0, count - next.get());
  }

  /** Keeps the first failure. */
  void fail(RuntimeException cause) {
    failure.compareAndSet(null, cause);
  }

  @Nullable RuntimeException failure() {
    return failure.get();
  }
}
