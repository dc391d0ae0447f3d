package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.spi.toolkit.LongCalls;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job that its caller can finish alone, and that other threads join if they come in time. */
final class CopyThreads {
  /**
   * Waking a thread takes as long as copying half a megabyte, so a few helpers spin for a moment
   * after a job, in case another follows. A machine with few cores has none to spare.
   */
  static final int MOST_LINGERING = Math.min(3, Runtime.getRuntime().availableProcessors() / 4);

  private static final long LINGER_NANOS = 500_000;
  private static final Thread STRANGER = LongCalls.daemon("warpjar-unstarted").unstarted(() -> {});
  private static final AtomicInteger LINGERING = new AtomicInteger();
  private static final AtomicReference<@Nullable CopyThreads> OFFERED = new AtomicReference<>();

  private final Consumer<BooleanSupplier> help;
  private final AtomicInteger vacancies;
  private final AtomicInteger working = new AtomicInteger();
  private volatile boolean over;
  private volatile @Nullable Throwable failure;

  private CopyThreads(int helpers, Consumer<BooleanSupplier> help) {
    this.vacancies = new AtomicInteger(helpers);
    this.help = help;
  }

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
    CopyThreads crew = new CopyThreads(helpers, help);
    try {
      OFFERED.set(crew);
      crew.recruit(helpers - LINGERING.get());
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
  private void recruit(int helpers) {
    if (helpers > 0 && !over) {
      LongCalls.start(
          () -> {
            recruit(helpers / 2);
            recruit((helpers - 1) / 2);
            join();
            linger();
          });
    }
  }

  private static void linger() {
    try {
      if (LINGERING.incrementAndGet() > MOST_LINGERING) {
        return;
      }
      CopyThreads last = null;
      for (long start = System.nanoTime(); System.nanoTime() - start < LINGER_NANOS; ) {
        CopyThreads job = OFFERED.get();
        if (job != null && job != last) {
          last = job;
          job.join();
          start = System.nanoTime();
        }
        Thread.onSpinWait();
      }
    } finally {
      LINGERING.decrementAndGet();
    }
  }

  private void join() {
    working.incrementAndGet(); // Before the look at the flag, which the caller sets first.
    try {
      if (!over && vacancies.getAndDecrement() > 0) {
        attempt(help);
      }
    } finally {
      working.decrementAndGet();
    }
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
    over = true;
    boolean _ = OFFERED.compareAndSet(this, null);
    Backoff.awaitUninterruptibly(() -> working.get() == 0);
  }
}
