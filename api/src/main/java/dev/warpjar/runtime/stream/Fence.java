package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Backoff;

/** A point in a stream: the work up to a position. */
public record Fence(WorkQueue queue, long position) {
  /** Tells whether that work is known to have ended, without asking the driver. */
  public boolean isKnownReached() {
    return queue.progress.reached() >= position;
  }

  /** Waits, unless the thread is interrupted. */
  public void await() {
    boolean _ = queue.await(position, Backoff.FOR_EVER);
  }

  /** Waits for work that is known to be short. */
  public void awaitUninterruptibly() {
    queue.progress.awaitUninterruptibly(position);
  }
}
