package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.runtime.context.SpinningLock;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The reentrant lock around every call on one stream, and the loans that its holder has open. A
 * loan may outlive its thread, and whoever wants the lock then ends it.
 */
final class StreamLock {
  private static final long LENDER_CHECK_NANOS = 100_000_000;

  private final SpinningLock lock = new SpinningLock();

  /**
   * Held by the one waiter that wakes to look for an ended lender. Were each to, thousands would
   * leave the holder no processor.
   */
  private final ReentrantLock lookout = new ReentrantLock();

  private final WorkQueue owner;
  private volatile @Nullable Thread lender;

  // Guarded by the lock.
  private int reentries;
  private long[] tickets = new long[4];
  private int loans;
  private long lastTicket;

  StreamLock(WorkQueue owner) {
    this.owner = owner;
  }

  void lock() {
    if (tryLock()) {
      return;
    }
    boolean interrupted = false;
    try {
      while (true) {
        try {
          if (tryLock(Backoff.FOR_EVER)) {
            return;
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  boolean tryLock() {
    if (lock.isHeldByCurrentThread()) {
      reentries++;
      return true;
    }
    return lock.tryLock() || tryTakeFromEndedLender();
  }

  /** The holder may have a loan, or be in a launch that the driver holds up, its queue full. */
  boolean tryLock(long timeoutNanos) throws InterruptedException {
    long start = System.nanoTime();
    if (tryLock() || (timeoutNanos > 0 && lock.spinForLock())) {
      return true;
    }
    if (timeoutNanos == Backoff.FOR_EVER) {
      lookout.lockInterruptibly();
    } else if (!lookout.tryLock(timeoutNanos, TimeUnit.NANOSECONDS)) {
      return false;
    }
    try {
      while (!tryLock()) {
        long left = timeoutNanos - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        if (lock.tryLock(Math.min(left, LENDER_CHECK_NANOS))) {
          break;
        }
      }
      return true;
    } finally {
      lookout.unlock();
    }
  }

  private boolean tryTakeFromEndedLender() {
    Thread holder = lender;
    if (holder == null || holder.isAlive() || !lock.takeFrom(holder)) {
      return false;
    }
    lender = null;
    reentries = 0;
    loans = 0;
    owner.abandonOperation();
    Log.warn(
        holder
            + " ended with a stream still lent. Close each StreamLoan, with try-with-resources.");
    return true;
  }

  void unlock() {
    if (reentries > 0) {
      reentries--;
    } else {
      lock.unlock();
    }
  }

  boolean isHeldByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  /** Returns the thread that has a loan open, if any has. */
  @Nullable Thread lender() {
    return lender;
  }

  /** Notes a loan of the lock's holder, and returns a ticket that no other loan has. */
  long addLoan() {
    if (loans == tickets.length) {
      tickets = Arrays.copyOf(tickets, 2 * loans);
    }
    if (loans == 0) {
      lender = Thread.currentThread();
    }
    tickets[loans++] = ++lastTicket;
    return lastTicket;
  }

  /** Tells whether a loan is open, and is this thread's. */
  boolean hasLoan(long ticket) {
    return isHeldByCurrentThread() && Arrays.binarySearch(tickets, 0, loans, ticket) >= 0;
  }

  /** Returns the ticket of this thread's newest open loan, or 0. */
  long newestLoan() {
    return isHeldByCurrentThread() && loans > 0 ? tickets[loans - 1] : 0;
  }

  /** Returns false unless the loan was open, and was this thread's. */
  boolean removeLoan(long ticket) {
    int at = isHeldByCurrentThread() ? Arrays.binarySearch(tickets, 0, loans, ticket) : -1;
    if (at < 0) {
      return false;
    }
    System.arraycopy(tickets, at + 1, tickets, at, --loans - at);
    if (loans == 0) {
      lender = null;
    }
    return true;
  }
}
