package dev.warpjar.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The streams that have used a resource, the graphs that hold it, and whether more may.
 *
 * <p>A user enters its stream and then reads the flag; a closer sets the flag and then visits the
 * streams, taking each one's lock. So an operation is either refused or seen, with no lock shared
 * between streams.
 */
final class Usage {
  private static final int FIRST_PRUNE = 16;

  private final Resource resource;
  private volatile @Nullable LastUse first;
  private volatile @Nullable Map<WorkQueue, LastUse> others;
  private volatile @Nullable Fence preparation;
  private volatile boolean retired;

  // Guarded by this.
  private int pruneAt = FIRST_PRUNE;
  private int holds;

  /** Its position is guarded by its stream's lock. */
  static final class LastUse {
    final WorkQueue queue;
    long position;

    LastUse(WorkQueue queue) {
      this.queue = queue;
    }
  }

  Usage(Resource resource) {
    this.resource = resource;
  }

  /** Makes every use wait for a short operation on a stream that users cannot wait for. */
  void prepareUntil(Fence done) {
    preparation = done;
  }

  void awaitPreparation() {
    Fence pending = preparation;
    if (pending != null) {
      pending.queue().awaitUninterruptibly(pending.position());
      preparation = null;
    }
  }

  /** Notes the operation that this thread has begun on a stream. */
  void mark(WorkQueue queue) {
    LastUse use = first;
    if (use == null || use.queue != queue) {
      Map<WorkQueue, LastUse> more = others;
      use = more != null ? more.get(queue) : null;
      if (use == null) {
        use = enter(queue);
      }
    }
    use.position = queue.position();
  }

  private synchronized LastUse enter(WorkQueue queue) {
    LastUse use = new LastUse(queue);
    LastUse oldest = first;
    if (oldest == null || oldest.queue.isDestroyed()) {
      first = use;
      return use;
    }
    Map<WorkQueue, LastUse> more = others;
    if (more == null) {
      more = new ConcurrentHashMap<>(2);
      others = more;
    } else if (more.size() >= pruneAt) {
      more.keySet().removeIf(WorkQueue::isDestroyed);
      pruneAt = Math.max(FIRST_PRUNE, 2 * more.size());
    }
    more.put(queue, use);
    return use;
  }

  /** Lists the streams whose last use is not known to have ended. */
  List<WorkQueue> busyQueues() {
    LastUse oldest = first;
    boolean busy = oldest != null && oldest.queue.isBehind(oldest);
    Map<WorkQueue, LastUse> more = others;
    List<WorkQueue> queues = oldest != null && busy ? List.of(oldest.queue) : List.of();
    if (more != null) {
      queues = new ArrayList<>(queues);
      for (LastUse use : more.values()) {
        if (use.queue.isBehind(use)) {
          queues.add(use.queue);
        }
      }
    }
    return queues;
  }

  /** Returns a fence in each of {@link #busyQueues}. */
  List<Fence> unfinished() {
    List<Fence> fences = new ArrayList<>();
    for (WorkQueue queue : busyQueues()) {
      fences.add(queue.fenceHere());
    }
    return fences;
  }

  boolean isRetired() {
    return retired;
  }

  /** Keeps the resource, closed or not, until {@link #release}. Returns false if it is closed. */
  synchronized boolean tryHold() {
    if (!retired) {
      holds++;
    }
    return !retired;
  }

  /** As {@link #tryHold}, for a caller who knows of another hold. */
  synchronized void holdAgain() {
    holds++;
  }

  void release() {
    synchronized (this) {
      if (--holds > 0 || !retired) {
        return;
      }
    }
    resource.context.resources.dispose(resource);
  }

  void retire() {
    synchronized (this) {
      boolean wasRetired = retired;
      retired = true;
      if (wasRetired || holds > 0) {
        return;
      }
    }
    resource.context.resources.dispose(resource);
  }
}
