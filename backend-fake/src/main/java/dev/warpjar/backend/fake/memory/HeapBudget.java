package dev.warpjar.backend.fake.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Stops a simulation before it takes the heap that the rest of the JVM needs. */
public final class HeapBudget {
  /** Made beforehand, since there may be no room when it is needed. It has no stack trace. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  public static final Exhausted EXHAUSTED = new Exhausted();

  private final long limit;
  private final AtomicLong taken = new AtomicLong();

  /** The simulation needs more of the heap than it may have. */
  public static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super(null, null, false, false);
    }
  }

  public HeapBudget(long limit) {
    this.limit = limit;
  }

  public void take(long bytes) {
    if (taken.addAndGet(bytes) > limit) {
      give(bytes);
      throw EXHAUSTED;
    }
  }

  public void give(long bytes) {
    taken.addAndGet(-bytes);
  }
}
