package dev.warpjar.backend.fake.machine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The conditions of the graph loops that are running on one device, by their handles. */
public final class LoopConditions {
  private final AtomicLong lastHandle = new AtomicLong(1L << 40);
  private final Map<Long, Boolean> running = new ConcurrentHashMap<>();

  public long create() {
    return lastHandle.incrementAndGet();
  }

  /** Starts a loop, whose first round always runs. */
  public void open(long handle) {
    running.put(handle, true);
  }

  /** Returns false if no loop of that handle is running. */
  public boolean set(long handle, boolean value) {
    return running.replace(handle, value) != null;
  }

  /** Tells whether another round is due, and forgets the loop if not. */
  public boolean goesOn(long handle) {
    return !running.remove(handle, false);
  }
}
