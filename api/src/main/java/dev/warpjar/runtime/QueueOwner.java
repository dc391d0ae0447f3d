package dev.warpjar.runtime;

import dev.warpjar.runtime.stream.WorkQueue;

/**
 * The base of the public stream. Through it the layers above reach a stream's queue, with no method
 * that users would see: {@link Queues#of}.
 */
public abstract class QueueOwner {
  final WorkQueue ownedQueue;

  protected QueueOwner(WorkQueue queue) {
    this.ownedQueue = queue;
  }
}
