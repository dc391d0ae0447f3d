package dev.warpjar.runtime;

import dev.warpjar.runtime.stream.WorkQueue;

/** Finds the queue behind a public stream. On its base, users would inherit the method. */
public final class Queues {
  private Queues() {}

  public static WorkQueue of(QueueOwner stream) {
    return stream.ownedQueue;
  }
}
