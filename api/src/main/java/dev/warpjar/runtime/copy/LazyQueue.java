package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import org.jspecify.annotations.Nullable;

/** An internal stream that is made at its first use, since each costs device memory. */
final class LazyQueue {
  private final Streams streams;
  private volatile @Nullable WorkQueue queue;

  LazyQueue(Streams streams) {
    this.streams = streams;
  }

  WorkQueue get() {
    WorkQueue made = queue;
    return made != null ? made : create();
  }

  private synchronized WorkQueue create() {
    WorkQueue made = queue;
    if (made == null) {
      made = streams.newInternal();
      queue = made;
    }
    return made;
  }

  void poll() {
    WorkQueue made = queue;
    if (made != null) {
      made.poll();
    }
  }
}
