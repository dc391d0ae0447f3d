package dev.warpjar.runtime;

/** A point in a stream: the work that was queued when it was taken. */
record Fence(WorkQueue queue, long position) {
  void await() {
    queue.await(position);
  }
}
