package dev.warpjar.runtime;

import dev.warpjar.spi.MemoryPools;

/** Gets memory back to the driver from closed arrays, from streams' queued frees and from pools. */
final class Reclamation {
  private Reclamation() {}

  /** Waits for all that is about to be free, and empties every pool. */
  static void ofEverything(Context context) {
    context.resources.reclaim(resource -> resource.deviceBytes() > 0);
    for (WorkQueue queue : context.queues) {
      if (queue.hasQueuedFrees()) {
        queue.fenceHere().await();
      }
    }
    settleFrees(context);
    context.pools.forEach(pool -> pool.giveBack(0));
  }

  /** Lets the pools give back what has been freed, without waiting for users' work. */
  static void ofWhatIsIdle(Context context) {
    context.resources.collect();
    for (WorkQueue queue : context.queues) {
      if (queue.hasQueuedFrees()) {
        queue.tryPoll(Long.MAX_VALUE); // The driver gives back only what it has shown to be done.
      }
    }
    context.pools.forEach(Pool::awaitOwnFrees);
    settleFrees(context);
  }

  private static void settleFrees(Context context) {
    context
        .driver
        .feature(MemoryPools.class)
        .ifPresent(
            pools -> context.run(() -> context.queues.forEach(queue -> queue.settleFrees(pools))));
  }
}
