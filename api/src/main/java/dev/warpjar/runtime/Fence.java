package dev.warpjar.runtime;

/** A point in a stream: the work that was queued when it was taken. */
record Fence(WorkQueue queue, long position) {
  void await() {
    boolean _ = await(Context.FOR_EVER);
  }

  boolean await(long timeoutNanos) {
    return queue.context.await(queue, position, timeoutNanos);
  }
}
