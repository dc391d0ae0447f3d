package dev.warpjar.backend.fake.race;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** The histories of the global pages that one launch uses. Past a limit, the oldest are dropped. */
public final class LaunchHistory {
  private static final long LIMIT_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final Queue<Footprint> withHistory = new ConcurrentLinkedQueue<>();
  private final Queue<Footprint> withFlags = new ConcurrentLinkedQueue<>();
  private final AtomicLong heapBytes = new AtomicLong();

  public AccessHistory historyOf(Footprint footprint) {
    AccessHistory history = footprint.history;
    if (history == null) {
      history = new AccessHistory(footprint.pageBytes(), false, this::grow);
      footprint.history = history;
      withHistory.add(footprint);
    }
    return history;
  }

  public Flags flagsOf(Footprint footprint) {
    if (footprint.flags == null) {
      footprint.flags = new Flags();
      withFlags.add(footprint);
    }
    return footprint.flags;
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
      total = heapBytes.addAndGet(dropped == null ? 0 : -dropped.heapBytes());
    }
  }

  /** Drops everything, once no thread of the launch runs any more. */
  public void close() {
    withHistory.forEach(footprint -> footprint.history = null);
    withFlags.forEach(footprint -> footprint.flags = null);
  }
}
