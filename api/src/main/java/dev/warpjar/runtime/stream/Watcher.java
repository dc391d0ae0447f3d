package dev.warpjar.runtime.stream;

import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One platform thread that polls for all of a device's futures and waiting virtual threads, so that
 * thousands of those cost the driver one query a stream. It starts on demand and ends when idle.
 *
 * <p>The driver's host functions cannot do this: it skips them after a fault.
 */
final class Watcher {
  private static final long SPIN_NANOS = 30_000;
  private static final long IDLE_NANOS = 1_000_000_000;

  private final Turnstile turnstile = new Turnstile();

  private final Context context;

  // Guarded by this.
  private final List<Watch> arrivals = new ArrayList<>();
  private @Nullable Thread thread;

  private record Watch(
      Timeline timeline, long position, CompletableFuture<Void> future, boolean parked) {}

  Watcher(Context context) {
    this.context = context;
  }

  /** Returns a future whose dependents run on a virtual thread, where they may block. */
  CompletableFuture<Void> future(Timeline timeline, long position) {
    return watch(timeline, position, false);
  }

  /** Parks until a position is reached. Returns false if the time ran out or the watch failed. */
  boolean await(Timeline timeline, long position, long timeoutNanos) {
    CompletableFuture<Void> future = watch(timeline, position, true);
    try {
      future.get(timeoutNanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException | ExecutionException e) {
      return false; // The caller polls again, and so throws a failure with its own stack.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException();
    } finally {
      if (!future.cancel(false) && !future.isCompletedExceptionally()) {
        turnstile.pass();
      }
    }
  }

  private synchronized CompletableFuture<Void> watch(
      Timeline timeline, long position, boolean parked) {
    CompletableFuture<Void> future = new CompletableFuture<>();
    arrivals.add(new Watch(timeline, position, future, parked));
    if (thread == null) {
      thread = LongCalls.daemon("warpjar-watcher").start(this::run);
    } else if (arrivals.size() == 1) {
      LockSupport.unpark(thread);
    }
    return future;
  }

  private void run() {
    List<Watch> watches = new ArrayList<>();
    IdentityHashMap<Timeline, Long> unfinished = new IdentityHashMap<>();
    long lastArrival = System.nanoTime();
    while (true) {
      long now = System.nanoTime();
      synchronized (this) {
        if (watches.addAll(arrivals)) {
          arrivals.clear();
          lastArrival = now;
        } else if (watches.isEmpty() && now - lastArrival >= IDLE_NANOS) {
          thread = null;
          return;
        }
      }
      if (watches.isEmpty()) {
        // Right after the look at the arrivals, since a poll may park and so use up their wake-up.
        LockSupport.parkNanos(IDLE_NANOS);
        continue;
      }
      unfinished.clear();
      watches.removeIf(watch -> isOver(watch, unfinished));
      if (!watches.isEmpty() && now - lastArrival > SPIN_NANOS) {
        Backoff.park(lastArrival, Backoff.FOR_EVER);
      }
    }
  }

  /** Asks nothing about a position beyond one that this round has found unfinished. */
  private boolean isOver(Watch watch, IdentityHashMap<Timeline, Long> unfinished) {
    CompletableFuture<Void> future = watch.future();
    if (future.isDone()) {
      return true;
    }
    Long barrier = unfinished.get(watch.timeline());
    if (barrier != null && barrier <= watch.position()) {
      return false;
    }
    try {
      boolean reached = watch.timeline().hasReached(watch.position());
      context.checkHealthy(); // Afterwards, since a stream that a fault ended counts as reached.
      if (reached && watch.parked()) {
        turnstile.admit(future);
      } else if (reached) {
        Thread.startVirtualThread(() -> future.complete(null));
      } else {
        unfinished.put(watch.timeline(), watch.position());
      }
      return reached;
    } catch (RuntimeException | Error e) {
      Thread.startVirtualThread(() -> future.completeExceptionally(e));
      return true;
    }
  }
}
