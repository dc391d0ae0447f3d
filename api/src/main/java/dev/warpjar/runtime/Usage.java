package dev.warpjar.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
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
  private static final int RETIRED = 1;
  private static final int ONE_HOLD = 2;
  private static final AtomicIntegerFieldUpdater<Usage> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Usage.class, "state");
  private static final AtomicReferenceFieldUpdater<Usage, LastUse> FIRST =
      AtomicReferenceFieldUpdater.newUpdater(Usage.class, LastUse.class, "first");

  private final Resource resource;
  private volatile @Nullable LastUse first;
  private volatile @Nullable Map<WorkQueue, LastUse> others;
  private volatile @Nullable Fence preparation;
  private volatile boolean exported;

  /** The flag and the holds share a word, since every allocation pays for each atomic step. */
  private volatile int state;

  // Guarded by this.
  private int pruneAt = FIRST_PRUNE;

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
  synchronized void prepareUntil(Fence done) {
    preparation = done;
  }

  void awaitPreparation() {
    awaitPreparationApartFrom(null);
  }

  /** Does not wait for a preparation on the given stream, whose later work follows it anyway. */
  void awaitPreparationApartFrom(@Nullable WorkQueue queue) {
    Fence pending = preparation;
    if (pending != null && pending.queue() != queue) {
      pending.queue().awaitUninterruptibly(pending.position());
      forget(pending);
    }
  }

  private synchronized void forget(Fence passed) {
    Fence pending = preparation;
    if (pending != null
        && pending.queue() == passed.queue()
        && pending.position() == passed.position()) {
      preparation = null;
    }
  }

  /** Notes that somebody has the address, and may use it without a {@link #mark}. */
  void markExported() {
    if (!exported) {
      exported = true;
    }
  }

  boolean isExported() {
    return exported;
  }

  /** As {@link #mark}, for a resource that no other thread has seen yet. */
  void markFirst(WorkQueue queue) {
    LastUse use = new LastUse(queue);
    use.position = queue.position();
    FIRST.lazySet(this, use);
  }

  boolean isUsedOnlyOn(WorkQueue queue) {
    LastUse oldest = first;
    return oldest != null && oldest.queue == queue && others == null;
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
    return unfinishedApartFrom(null);
  }

  List<Fence> unfinishedApartFrom(@Nullable WorkQueue skipped) {
    List<Fence> fences = new ArrayList<>();
    for (WorkQueue queue : busyQueues()) {
      if (queue != skipped) {
        fences.add(queue.fenceHere());
      }
    }
    return fences;
  }

  boolean isRetired() {
    return (state & RETIRED) != 0;
  }

  /** Keeps the resource, closed or not, until {@link #release}. Returns false if it is closed. */
  boolean tryHold() {
    int before;
    do {
      before = state;
    } while ((before & RETIRED) == 0 && !STATE.compareAndSet(this, before, before + ONE_HOLD));
    return (before & RETIRED) == 0;
  }

  /** As {@link #tryHold}, for a caller who knows of another hold. */
  void holdAgain() {
    STATE.addAndGet(this, ONE_HOLD);
  }

  void release() {
    if (STATE.addAndGet(this, -ONE_HOLD) == RETIRED) {
      resource.context.resources.dispose(resource);
    }
  }

  void retire() {
    int before;
    do {
      before = state;
    } while (!STATE.compareAndSet(this, before, before | RETIRED));
    if (before == 0) {
      resource.context.resources.dispose(resource);
    }
  }
}
