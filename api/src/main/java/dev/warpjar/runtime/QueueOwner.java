package dev.warpjar.runtime;

/**
 * The base of the public stream. Through it the layers above reach a stream's queue, with no method
 * that users would see: {@link WorkQueue#of}.
 */
public abstract class QueueOwner {
  final WorkQueue ownedQueue;

  protected QueueOwner(WorkQueue queue) {
    this.ownedQueue = queue;
  }
}
