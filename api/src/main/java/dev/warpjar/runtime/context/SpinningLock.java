package dev.warpjar.runtime.context;

import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;

/**
 * A lock for stretches that are much shorter than a park, so that a contender spins before it
 * parks. It is not reentrant. Its state is its holder's thread id: a reference would cost a barrier
 * of the collector each time.
 */
@SuppressWarnings("serial")
public final class SpinningLock extends AbstractQueuedLongSynchronizer {
  private static final long FREE = 0;

  public void lock() {
    if (!tryLock() && !spinForLock()) {
      acquire(0);
    }
  }

  public boolean tryLock() {
    return compareAndSetState(FREE, Thread.currentThread().threadId());
  }

  /** Parks for the lock. Returns false if the time runs out first. */
  public boolean tryLock(long timeoutNanos) throws InterruptedException {
    return tryLock() || tryAcquireNanos(0, timeoutNanos);
  }

  /** Returns false when it is time to park. */
  public boolean spinForLock() {
    for (long start = System.nanoTime(); Backoff.spin(start); ) {
      if (getState() == FREE && tryLock()) {
        return true;
      }
    }
    return false;
  }

  /** Takes the lock from a thread that has ended. Returns false if that is not its holder. */
  public boolean takeFrom(Thread ended) {
    return compareAndSetState(ended.threadId(), Thread.currentThread().threadId());
  }

  public boolean isHeldByCurrentThread() {
    return getState() == Thread.currentThread().threadId();
  }

  public void unlock() {
    release(0);
  }

  @Override
  protected boolean tryAcquire(long unused) {
    return tryLock();
  }

  @Override
  protected boolean tryRelease(long unused) {
    setState(FREE);
    return true;
  }
}
