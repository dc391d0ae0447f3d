package dev.warpjar.runtime.stream;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * Wakes waiting virtual threads in order, one after the other. The JDK's scheduler is not fair
 * while its carriers are busy: woken all at once, some would run again and again while others
 * starve.
 */
final class Turnstile {
  // Guarded by this.
  private final Deque<CompletableFuture<Void>> ready = new ArrayDeque<>();
  private boolean waking;

  /** Completes a future in its turn. Unless it is cancelled by then, {@link #pass} must follow. */
  void admit(CompletableFuture<Void> future) {
    synchronized (this) {
      if (waking) {
        ready.add(future);
        return;
      }
      waking = true;
    }
    if (!future.complete(null)) {
      pass();
    }
  }

  /** Notes that a woken thread is running, and wakes the next. */
  void pass() {
    CompletableFuture<Void> next;
    do {
      synchronized (this) {
        next = ready.poll();
        waking = next != null;
      }
    } while (next != null && !next.complete(null));
  }
}
