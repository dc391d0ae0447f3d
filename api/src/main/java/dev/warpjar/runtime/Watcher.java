package dev.warpjar.runtime;

import dev.warpjar.model.WaitInterruptedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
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

  private final GpuHealth health;

  // Guarded by this.
  private final List<Watch> arrivals = new ArrayList<>();
  private @Nullable Thread thread;

  private record Watch(
      Timeline timeline, long position, CompletableFuture<Void> future, Executor completer) {}

  Watcher(GpuHealth health) {
    this.health = health;
  }

  /** Returns a future whose dependents run on a virtual thread, where they may block. */
  CompletableFuture<Void> future(Timeline timeline, long position) {
    return watch(timeline, position, Thread::startVirtualThread);
  }

  /** Parks until a position is reached. Returns false if the time ran out or the watch failed. */
  boolean await(Timeline timeline, long position, long timeoutNanos) {
    CompletableFuture<Void> future = watch(timeline, position, Runnable::run);
    try {
      future.get(timeoutNanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException | ExecutionException e) {
      return false; // The caller polls again, and so throws a failure with its own stack.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException();
    } finally {
      future.cancel(false);
    }
  }

  private synchronized CompletableFuture<Void> watch(
      Timeline timeline, long position, Executor completer) {
    CompletableFuture<Void> future = new CompletableFuture<>();
    arrivals.add(new Watch(timeline, position, future, completer));
    if (thread == null) {
      thread = LongCalls.daemon("warpjar-watcher").start(this::run);
    } else if (arrivals.size() == 1) {
      LockSupport.unpark(thread);
    }
    return future;
  }

  private void run() {
    List<Watch> watches = new ArrayList<>();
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
      watches.removeIf(watch -> isOver(watch, now));
      if (!watches.isEmpty() && now - lastArrival > SPIN_NANOS) {
        Backoff.park(lastArrival, Context.FOR_EVER);
      }
    }
  }

  private boolean isOver(Watch watch, long round) {
    CompletableFuture<Void> future = watch.future();
    if (future.isDone()) {
      return true;
    }
    try {
      boolean reached = watch.timeline().hasReached(watch.position(), round);
      health.check(); // Afterwards, since a stream that a fault has ended counts as reached.
      if (reached) {
        watch.completer().execute(() -> future.complete(null));
      }
      return reached;
    } catch (RuntimeException | Error e) {
      watch.completer().execute(() -> future.completeExceptionally(e));
      return true;
    }
  }
}
