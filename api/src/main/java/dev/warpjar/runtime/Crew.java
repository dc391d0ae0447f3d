package dev.warpjar.runtime;

import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job that its caller can finish alone, and that other threads join if they come in time. */
final class Crew {
  private static final Thread STRANGER = Thread.ofPlatform().unstarted(() -> {});

  private volatile int working;
  private volatile boolean over;
  private volatile @Nullable Throwable failure;

  private Crew() {}

  /** Tells whether other threads may touch a segment, which a confined arena forbids. */
  static boolean canShare(MemorySegment segment) {
    return segment.isAccessibleBy(STRANGER);
  }

  /**
   * Returns when the caller and all who joined are done, or throws the first failure. Each is given
   * a test that turns false when another has failed.
   */
  static void run(int helpers, Consumer<BooleanSupplier> own, Consumer<BooleanSupplier> help) {
    if (helpers == 0) {
      own.accept(() -> true);
      return;
    }
    Crew crew = new Crew();
    try {
      crew.recruit(helpers, help);
      crew.attempt(own);
    } finally {
      crew.dismiss();
    }
    Throwable first = crew.failure;
    if (first != null) {
      throw LongCalls.unchecked(first);
    }
  }

  /** Waking a thread takes as long as some of the work, so each helper wakes two more. */
  private void recruit(int helpers, Consumer<BooleanSupplier> help) {
    if (helpers > 0 && !over) {
      LongCalls.start(
          () -> {
            recruit(helpers / 2, help);
            recruit((helpers - 1) / 2, help);
            join(help);
          });
    }
  }

  private void join(Consumer<BooleanSupplier> help) {
    if (changeWorking(1)) {
      attempt(help);
      boolean _ = changeWorking(-1);
    }
  }

  private synchronized boolean changeWorking(int change) {
    if (over && change > 0) {
      return false;
    }
    working = working + change;
    return true;
  }

  private void attempt(Consumer<BooleanSupplier> work) {
    try {
      work.accept(() -> failure == null);
    } catch (RuntimeException | Error e) {
      synchronized (this) {
        if (failure == null) {
          failure = e;
        }
      }
    }
  }

  private void dismiss() {
    synchronized (this) {
      over = true;
    }
    Backoff.awaitUninterruptibly(() -> working == 0);
  }
}
