package dev.warpjar.backend.common;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Objects that a call borrows so as to make no garbage. Unlike a {@code ThreadLocal}, it keeps a
 * fixed number however many virtual threads there are.
 */
public abstract class IdleObjects<T> {
  private static final int SLOTS = 64;
  private static final int REFERENCES_PER_CACHE_LINE = 16;

  private final AtomicReferenceArray<T> idle =
      new AtomicReferenceArray<>(SLOTS * REFERENCES_PER_CACHE_LINE);

  /** Starts with none. */
  protected IdleObjects() {}

  /** Makes another, when a thread's slot is empty. */
  protected abstract T create();

  /** Returns an object that no other thread has, as its last borrower left it. */
  public final T borrow() {
    T found = idle.getAndSet(slot(), null);
    return found != null ? found : create();
  }

  /** Ends a loan. An object that is never given back is just garbage. */
  public final void giveBack(T borrowed) {
    idle.setRelease(slot(), borrowed);
  }

  private static int slot() {
    return (int) (Thread.currentThread().threadId() % SLOTS) * REFERENCES_PER_CACHE_LINE;
  }
}
