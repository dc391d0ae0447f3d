package dev.warpjar.backend.fake.schedule;

import java.util.function.LongSupplier;

/**
 * Notices a launch that spins for ever: every thread waits in a loop, and neither its registers nor
 * anything else on any stream has changed for seconds. The host is given that long to step in.
 */
final class StallWatch {
  private static final long LOOK_EVERY_NANOS = 50_000_000;
  private static final long GRACE_NANOS = 5_000_000_000L;

  private long lastLook = System.nanoTime();
  private long lastChange = lastLook;
  private long lastState;
  private boolean isSteady;

  /** Takes a launch's state after a turn in which it only waited. */
  void onWaiting(LongSupplier fingerprint) {
    long now = System.nanoTime();
    if (now - lastLook >= LOOK_EVERY_NANOS) {
      long state = fingerprint.getAsLong();
      isSteady = state == lastState;
      // Time in which nobody polled does not count.
      boolean paused = now - lastLook > GRACE_NANOS / 2;
      lastChange = isSteady && !paused ? lastChange : now;
      lastState = state;
      lastLook = now;
    }
  }

  void onRunning() {
    isSteady = false;
    lastState++;
  }

  /** Tells whether nothing changed between the last two looks. */
  boolean isSteady() {
    return isSteady;
  }

  boolean isHopeless() {
    return isSteady && lastLook - lastChange >= GRACE_NANOS;
  }
}
