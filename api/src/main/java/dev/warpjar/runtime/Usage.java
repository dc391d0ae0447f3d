package dev.warpjar.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The streams that have used an allocation or a module, and whether more may.
 *
 * <p>A user enters its stream and then reads the flag; a closer sets the flag and then visits the
 * streams, taking each one's lock. So an operation is either refused or seen, with no lock shared
 * between streams.
 */
final class Usage {
  private static final int FIRST_PRUNE = 16;

  private final Map<WorkQueue, LastUse> uses = new ConcurrentHashMap<>(2);
  private volatile int pruneAt = FIRST_PRUNE;
  private volatile boolean retired;

  /** Guarded by its stream's lock. */
  private static final class LastUse {
    long position;
  }

  /** Notes the operation that this thread has begun on a stream. Returns false once retired. */
  boolean tryUse(WorkQueue queue) {
    LastUse use = uses.get(queue);
    if (use == null) {
      use = enter(queue);
    }
    use.position = queue.position();
    return !retired;
  }

  private LastUse enter(WorkQueue queue) {
    if (uses.size() >= pruneAt) {
      uses.keySet().removeIf(WorkQueue::isDestroyed);
      pruneAt = Math.max(FIRST_PRUNE, 2 * uses.size());
    }
    LastUse use = new LastUse();
    uses.put(queue, use);
    return use;
  }

  /** Returns a fence in each stream whose last use is not known to have ended. */
  List<Fence> unfinished() {
    List<Fence> fences = new ArrayList<>();
    uses.forEach((queue, use) -> queue.fenceIfBehind(() -> use.position).ifPresent(fences::add));
    return fences;
  }

  boolean isRetired() {
    return retired;
  }

  List<Fence> retire() {
    retired = true;
    return unfinished();
  }
}
