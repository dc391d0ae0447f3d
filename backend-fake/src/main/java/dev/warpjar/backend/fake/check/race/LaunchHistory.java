package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.memory.ByteSet;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The histories of the global pages that one launch uses. Past a limit, the oldest are dropped. */
public final class LaunchHistory {
  private static final long LIMIT_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

  // About what the objects around a history take, or those around flags. Pages may be tiny.
  private static final int OVERHEAD_BYTES = 1024;
  // Or else each access that is scattered over a large array would start a history, and end one.
  private static final int ACCESSES_BEFORE_RESTARTING = 64;

  private final LongConsumer reserve;
  private final Queue<Footprint> withHistory = new ConcurrentLinkedQueue<>();
  private final Queue<Footprint> withFlags = new ConcurrentLinkedQueue<>();
  private final AtomicLong heapBytes = new AtomicLong();

  /** Takes what to tell of the heap that flags take. To drop those would make up races. */
  public LaunchHistory(LongConsumer reserve) {
    this.reserve = reserve;
  }

  /** Returns a page's history for one access, or null if that access is to go unchecked. */
  public @Nullable AccessHistory historyOf(Footprint footprint) {
    AccessHistory history = footprint.history;
    if (history == null) {
      if (footprint.accessesToSkip > 0) {
        footprint.accessesToSkip--;
        return null;
      }
      footprint.accessesToSkip = ACCESSES_BEFORE_RESTARTING;
      history = new AccessHistory(footprint.pageBytes(), false, this::grow);
      footprint.history = history;
      withHistory.add(footprint);
      grow(overheadOf(footprint));
    }
    return history;
  }

  public Flags flagsOf(Footprint footprint) {
    if (footprint.flags == null) {
      reserve.accept(overheadOf(footprint));
      footprint.flags = new Flags(reserve);
      withFlags.add(footprint);
    }
    return footprint.flags;
  }

  private static long overheadOf(Footprint footprint) {
    return OVERHEAD_BYTES + ByteSet.heapBytes(footprint.pageBytes());
  }

  private void grow(long bytes) {
    long total = heapBytes.addAndGet(bytes);
    while (total > LIMIT_BYTES) {
      Footprint oldest = withHistory.poll();
      if (oldest == null) {
        heapBytes.set(0);
        return;
      }
      AccessHistory dropped = oldest.history;
      oldest.history = null;
      total =
          heapBytes.addAndGet(-overheadOf(oldest) - (dropped == null ? 0 : dropped.heapBytes()));
    }
  }

  /** Drops everything, once no thread of the launch runs any more. */
  public void close() {
    withHistory.forEach(footprint -> footprint.history = null);
    withFlags.forEach(footprint -> footprint.flags = null);
  }
}
