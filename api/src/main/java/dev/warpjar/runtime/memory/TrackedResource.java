package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A resource that queued work uses, and the last use of it on each stream.
 *
 * <p>A user begins an operation, enters its stream here and then reads the closed flag. A closer
 * sets the flag and then reads the streams' positions. So an operation is either refused or seen,
 * and closing takes no stream's lock.
 */
public abstract class TrackedResource extends Resource {
  private static final int FIRST_PRUNE = 16;
  private static final AtomicReferenceFieldUpdater<TrackedResource, @Nullable PendingWrite>
      PENDING =
          AtomicReferenceFieldUpdater.newUpdater(
              TrackedResource.class, PendingWrite.class, "pending");

  public final Streams streams;

  private volatile @Nullable LastUse first;
  private volatile @Nullable Map<WorkQueue, LastUse> others;
  private volatile @Nullable PendingWrite pending;
  private volatile boolean exported;

  /** Null until this holds a pointer, or a stored one leads here. */
  volatile @Nullable Links links;

  // Guarded by this.
  private int pruneAt = FIRST_PRUNE;

  /** Its position is written under its stream's lock, and published when the operation ends. */
  private static final class LastUse {
    final WorkQueue queue;
    long position;

    LastUse(WorkQueue queue) {
      this.queue = queue;
    }

    boolean isUnfinished() {
      return position > queue.reached();
    }

    /** An operation that is being queued may have used the resource, and not shown it yet. */
    long latestPossible() {
      long begun = queue.position();
      return queue.ended() < begun ? begun : position;
    }
  }

  protected TrackedResource(Streams streams) {
    super(streams.context);
    this.streams = streams;
  }

  // Use by queued work

  /** Notes that the operation begun on a stream uses this. Returns false if it is closed. */
  public final boolean tryUseOn(WorkQueue queue) {
    Capture capture = queue.capture();
    if (capture != null) {
      if (!capture.tryHold(this)) {
        return false;
      }
      export(); // Its replays do not look for uploads.
      return true;
    }
    markUse(queue);
    if (isClosedItself()) {
      return false;
    }
    PendingWrite write = pendingWrite();
    if (write != null) {
      queue.require(write);
    }
    return true;
  }

  /** Notes the operation begun on a stream, for a caller who holds the resource. */
  public final void markUse(WorkQueue queue) {
    markUse(queue, queue.position());
  }

  final void markUse(WorkQueue queue, long position) {
    LastUse use = first;
    if (use == null || use.queue != queue) {
      Map<WorkQueue, LastUse> more = others;
      use = more != null ? more.get(queue) : null;
      if (use == null) {
        use = enter(queue);
      }
    }
    use.position = position;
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
    VarHandle.fullFence(); // The closed flag is read next, and must not be read before this.
    return use;
  }

  /** Lists the last uses, those through stored pointers included. */
  private List<LastUse> uses() {
    Links linked = links;
    if (linked == null) {
      return ownUses();
    }
    List<LastUse> all = new ArrayList<>(ownUses());
    linked
        .all
        .usesOf(linked)
        .forEach(
            (queue, position) -> {
              all.add(new LastUse(queue));
              all.getLast().position = position;
            });
    return all;
  }

  /** Gives each stream's last position that has, or with {@code withBegun} may have, used this. */
  final void forEachOwnUse(boolean withBegun, BiConsumer<WorkQueue, Long> action) {
    ownUses()
        .forEach(use -> action.accept(use.queue, withBegun ? use.latestPossible() : use.position));
  }

  private List<LastUse> ownUses() {
    LastUse oldest = first;
    Map<WorkQueue, LastUse> more = others;
    if (oldest == null || more == null) {
      return oldest == null ? List.of() : List.of(oldest);
    }
    List<LastUse> all = new ArrayList<>(more.values());
    all.add(oldest);
    return all;
  }

  // Uploads that are under way

  /** Returns the upload that is not known to have arrived, if there is one. */
  public final @Nullable PendingWrite pendingWrite() {
    PendingWrite write = pending;
    if (write != null && write.hasArrived()) {
      boolean _ = PENDING.compareAndSet(this, write, null);
      return null;
    }
    return write;
  }

  /** Makes every use follow an upload, which itself follows the one that it replaces. */
  public final void expect(PendingWrite write) {
    pending = write;
  }

  public final void awaitPendingWrite() {
    PendingWrite write = pendingWrite();
    if (write != null) {
      write.await();
    }
  }

  /** Notes that somebody has the address, and may use it unseen from now on. */
  public final void markExported() {
    if (!exported) {
      exported = true;
    }
  }

  /** As {@link #markExported}, for somebody whose work does not follow a pending upload. */
  public final void export() {
    markExported();
    awaitPendingWrite();
  }

  /** Tells whether anything can read this without Warpjar's knowing. */
  public boolean isReachableUnseen() {
    return true;
  }

  final boolean isExported() {
    return exported;
  }

  // Use by the host

  /** Refuses a wait for memory whose recorded work has not run, since it would give stale data. */
  public final void checkNotRecorded() {
    Capture capture = streams.ownCapture();
    Links linked = links;
    if (capture != null
        && (linked == null ? capture.holds(this) : linked.all.anyLeadsTo(linked, capture::holds))) {
      throw Capture.refusal("read, overwrite or wait for memory that the graph uses");
    }
  }

  /** Waits for the queued work that uses this, on every stream but one. */
  public final void awaitUsesApartFrom(@Nullable WorkQueue skipped) {
    List<Fence> fences = new ArrayList<>();
    for (LastUse use : uses()) {
      if (use.queue != skipped && use.isUnfinished()) {
        fences.add(use.queue.fence());
      }
    }
    fences.forEach(Fence::await);
  }

  /** Returns a stream on which a read would wait for nothing but work that it must wait for. */
  public final @Nullable WorkQueue streamToReadOn() {
    WorkQueue idle = null;
    for (LastUse use : uses()) {
      if (use.isUnfinished()) {
        return use.queue;
      }
      idle = use.queue.isKnownIdle() ? use.queue : idle;
    }
    return idle;
  }

  // Closing

  final boolean tryHoldToStore() {
    return links == null ? tryHold() : tryHoldUnlessDisposed();
  }

  @Override
  protected final void onClosedOrReleased() {
    Links linked = links;
    if (linked != null) {
      linked.all.onClosedOrReleased(linked);
    }
  }

  /** Returns what must end before this, which is closed, is destroyed. */
  protected final List<Fence> lastUses() {
    PendingWrite write = pending;
    if (write == null && first == null && links == null) {
      return List.of();
    }
    List<Fence> fences = new ArrayList<>();
    Fence upload = write == null ? null : write.abandon(first != null);
    if (upload != null) {
      fences.add(upload);
    }
    for (LastUse use : uses()) {
      long position = use.latestPossible();
      if (position > use.queue.reached()) {
        fences.add(new Fence(use.queue, position));
      }
    }
    return fences;
  }

  @Override
  protected void dispose() {
    streams.releases.destroyAfter(lastUses(), this);
  }
}
