package dev.warpjar.runtime.context;

import dev.warpjar.model.WaitInterruptedException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The pause between two polls: a spin at first, then a park that grows with the wait. */
public final class Backoff {
  /** The timeout of a wait that has none. */
  public static final long FOR_EVER = Long.MAX_VALUE;

  // A park takes about 60 µs, which from here on lengthens a wait by 3% or less on average. A
  // virtual thread spins less, since it holds a carrier that others need.
  private static final long PLATFORM_SPIN_NANOS = 1_000_000;
  private static final long VIRTUAL_SPIN_NANOS = 30_000;
  private static final long LONGEST_PARK_NANOS = 1_000_000;

  // A wait overruns its work by half a park. Virtual threads may wait in thousands, so they poll
  // less.
  private static final int PLATFORM_WAITED_PER_PARK = 256;
  private static final int VIRTUAL_WAITED_PER_PARK = 16;

  private Backoff() {}

  /** Waits for something that ends by itself and must not be left behind, interrupted or not. */
  public static void awaitUninterruptibly(BooleanSupplier done) {
    for (long start = System.nanoTime(); !done.getAsBoolean(); ) {
      pauseUninterruptibly(start);
    }
  }

  /** Spins or parks once, for a wait that began at {@code startNanos}. */
  public static void pauseUninterruptibly(long startNanos) {
    if (!spin(startNanos)) {
      boolean interrupted = Thread.interrupted();
      park(startNanos, FOR_EVER);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Spins once for a wait that began at {@code startNanos}. Returns false when it should park. */
  public static boolean spin(long startNanos) {
    long limit = Thread.currentThread().isVirtual() ? VIRTUAL_SPIN_NANOS : PLATFORM_SPIN_NANOS;
    Thread.onSpinWait();
    return System.nanoTime() - startNanos < limit;
  }

  public static void park(long startNanos, long mostNanos) {
    long waited = System.nanoTime() - startNanos;
    int perPark =
        Thread.currentThread().isVirtual() ? VIRTUAL_WAITED_PER_PARK : PLATFORM_WAITED_PER_PARK;
    LockSupport.parkNanos(Math.min(waited / perPark, Math.min(mostNanos, LONGEST_PARK_NANOS)));
  }

  public static void checkInterrupt() {
    if (Thread.currentThread().isInterrupted()) {
      throw new WaitInterruptedException();
    }
  }
}
