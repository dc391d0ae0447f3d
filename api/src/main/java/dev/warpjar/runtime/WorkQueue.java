package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.StreamPriorities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One of the driver's streams. Its lock is held around every call on it. */
public final class WorkQueue extends Resource implements Timeline {
  final RecentLaunches recent = new RecentLaunches();

  private final long handle;
  private final Kind kind;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Runnable> lastWishes = new CopyOnWriteArrayList<>();
  private volatile boolean pollWanted;
  private final AtomicLong lastFree = new AtomicLong();
  private long watchersRound;

  // Guarded by the lock.
  private final Progress progress;
  private final Map<Thread, Recording> recordings = new HashMap<>();
  private @Nullable Recording recording;
  private boolean shared;
  private long lastSettledFree;

  private enum Kind {
    INTERNAL,
    USERS,
    IMPORTED
  }

  private WorkQueue(Context context, Kind kind, long handle) {
    super(context);
    this.kind = kind;
    this.handle = handle;
    this.shared = kind == Kind.IMPORTED;
    this.progress = new Progress(context, handle);
  }

  /** Returns the queue behind a public stream. */
  public static WorkQueue of(QueueOwner stream) {
    return stream.ownedQueue;
  }

  /** Creates a stream that is no leak when left to the device. */
  public static WorkQueue internal(Context context) {
    return create(context, Kind.INTERNAL, () -> context.driver.createStream(context.handle));
  }

  /** Creates a stream for a user. An urgency above the device's highest counts as that. */
  public static WorkQueue create(Context context, int urgency) {
    int priority = urgency == 0 ? 0 : -Math.min(urgency, context.highestUrgency());
    return create(
        context,
        Kind.USERS,
        () ->
            priority == 0
                ? context.driver.createStream(context.handle)
                : context
                    .driver
                    .feature(StreamPriorities.class)
                    .orElseThrow()
                    .createPriorityStream(context.handle, priority));
  }

  /** Wraps another library's stream, which stays that library's to destroy. */
  public static WorkQueue imported(Context context, long handle) {
    return create(context, Kind.IMPORTED, () -> handle);
  }

  private static WorkQueue create(Context context, Kind kind, LongSupplier handle) {
    return context.call(
        () -> {
          WorkQueue queue = new WorkQueue(context, kind, LongCalls.get(handle::getAsLong));
          context.queues.add(queue);
          return context.resources.add(queue);
        });
  }

  // Queueing

  /**
   * Takes the lock for one operation, which {@link #end} must follow unless this throws. One that
   * begins within another, as in a loan, is a part of that one.
   */
  public void begin() {
    lock.lock();
    boolean begun = false;
    try {
      checkUsable();
      recording = recordings.isEmpty() ? null : recordings.get(Thread.currentThread());
      if (recording == null && lock.getHoldCount() == 1) {
        advance();
      }
      begun = true;
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      if (!begun) {
        lock.unlock();
      }
    }
  }

  private void advance() {
    if (pollWanted) {
      // A thread that launches without pause would else keep the lock from those who wait.
      pollWanted = false;
      progress.poll(progress.queued());
    }
    progress.open();
  }

  public void end() {
    if (lock.getHoldCount() == 1) {
      progress.close();
    }
    lock.unlock();
  }

  /** Ends what this thread has left open, which it could else neither wait for nor destroy. */
  void endOwnLoans() {
    endOwnLoansAbove(0);
  }

  void endOwnLoansAbove(int kept) {
    while (ownLoans() > kept) {
      end();
    }
  }

  int ownLoans() {
    return lock.getHoldCount();
  }

  public boolean isHeldByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  /** Returns the stream that takes the begun operation: this one, or a recording's. */
  public long target() {
    return recording == null ? handle : recording.stream();
  }

  /** Tells whether the begun operation is recorded instead of run. */
  public boolean isRecording() {
    return recording != null;
  }

  /** Notes that the begun operation uses a resource. Returns false if that is closed. */
  boolean tryUse(Usage used) {
    used.awaitPreparationApartFrom(this);
    if (recording != null) {
      return recording.tryHold(used);
    }
    used.mark(this);
    return !used.isRetired();
  }

  /** Queues one operation that is on no hot path, and gives it the {@link #target}. */
  void submit(LongConsumer operation) {
    begin();
    try {
      operation.accept(target());
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      end();
    }
  }

  /** Returns the number of the begun operation. */
  long position() {
    return progress.queued();
  }

  /**
   * Queues a free, even while the device closes. Returns false if this stream is closed, or lent to
   * a library whose work would come after the free.
   */
  boolean tryQueueFree(MemoryPools pools, long address) {
    lock.lock();
    try {
      if (usage.isRetired() || lock.getHoldCount() > 1) {
        return false;
      }
      progress.advance();
      pools.freeToPool(context.handle, handle, address);
      lastFree.setRelease(progress.queued());
    } catch (DriverException e) {
      context.noteFailedCleanUp(e);
    } finally {
      lock.unlock();
    }
    return true;
  }

  boolean hasQueuedFrees() {
    return reached() < lastFree.get();
  }

  /** Lets the pools give back what was freed here, if the stream is idle. */
  void settleFrees(MemoryPools pools) {
    if (lastFree.get() == 0) {
      return;
    }
    lock.lock();
    try {
      if (lastSettledFree < lastFree.get()
          && !isDestroyed()
          && pools.settleFrees(context.handle, handle)) {
        lastSettledFree = lastFree.get();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Sends this thread's operations to a recording, or with null to the stream again. */
  void divert(@Nullable Recording to) {
    lock.lock();
    try {
      recording = to; // For a loan that is open around the recording.
      if (to == null) {
        recordings.remove(Thread.currentThread());
      } else {
        recordings.put(Thread.currentThread(), to);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Returns the handle. From now on the stream may hold work that was not counted here. */
  public long export() {
    lock.lock();
    try {
      checkUsable();
      shared = true;
      return handle;
    } finally {
      lock.unlock();
    }
  }

  // Progress

  long reached() {
    return progress.reached();
  }

  boolean isDestroyed() {
    return reached() == Long.MAX_VALUE;
  }

  /** Tells whether a use is not known to have ended. Waits for one that is being queued. */
  boolean isBehind(Usage.LastUse use) {
    lock.lock();
    try {
      return reached() < use.position;
    } finally {
      lock.unlock();
    }
  }

  /** Waits for an operation that is being queued, and returns the position of the last one. */
  private long fence() {
    lock.lock();
    try {
      return shared ? progress.fenceUnseenWork() : progress.fence();
    } finally {
      lock.unlock();
    }
  }

  Fence fenceHere() {
    return new Fence(this, fence());
  }

  /** As {@link #fenceHere}. Returns null if the time runs out first. */
  @Nullable Fence fenceWithin(long timeoutNanos) {
    if (!lockWithin(timeoutNanos)) {
      return null;
    }
    try {
      return fenceHere();
    } finally {
      lock.unlock();
    }
  }

  /** The lock's holder may be inside a launch that the driver holds up, its queue being full. */
  private boolean lockWithin(long timeoutNanos) {
    try {
      return lock.tryLock() || lock.tryLock(timeoutNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException();
    }
  }

  /** Updates {@link #reached} as far as a fence's position, or has the lock's holder do so. */
  void tryPoll(long position) {
    if (!lock.tryLock()) {
      pollWanted = true;
      return;
    }
    try {
      progress.poll(Math.min(position, progress.queued()));
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public boolean hasReached(long position) {
    if (reached() < position) {
      if (lock.isHeldByCurrentThread()) {
        throw new IllegalStateException(
            "Cannot wait for a stream that is lent on this thread. Close the loan first.");
      }
      tryPoll(position);
    }
    return reached() >= position;
  }

  @Override
  public boolean hasReached(long position, long round) {
    if (reached() < position && watchersRound != round) {
      watchersRound = round;
      tryPoll(Long.MAX_VALUE);
    }
    return reached() >= position;
  }

  /** Waits for work that is known to be short. */
  void awaitUninterruptibly(long position) {
    if (reached() < position) {
      long _ = fence();
      Backoff.awaitUninterruptibly(() -> hasReached(position));
    }
  }

  void awaitUninterruptibly() {
    awaitUninterruptibly(fence());
  }

  /** Waits until the work has ended or the GPU has faulted. */
  void drain() {
    context.quietly(this::awaitUninterruptibly);
  }

  /** Waits for the work queued so far. Returns false if the time runs out first. */
  public boolean synchronize(long timeoutNanos) {
    long start = System.nanoTime();
    if (!lockWithin(timeoutNanos)) {
      return false;
    }
    long position;
    try {
      position = usersFence();
    } finally {
      lock.unlock();
    }
    return context.await(this, position, timeoutNanos - (System.nanoTime() - start));
  }

  public CompletableFuture<Void> whenDone() {
    lock.lock();
    try {
      return context.watcher.future(this, usersFence());
    } finally {
      lock.unlock();
    }
  }

  public boolean isIdle() {
    lock.lock();
    try {
      checkUsable();
      if (shared) {
        progress.countUnseenWork();
      }
      tryPoll(Long.MAX_VALUE);
      return reached() >= progress.queued();
    } finally {
      lock.unlock();
    }
  }

  private long usersFence() {
    checkUsable();
    if (!recordings.isEmpty() && recordings.containsKey(Thread.currentThread())) {
      throw Recording.refusal("wait for the stream");
    }
    return fence();
  }

  // Lifetime

  public boolean isClosed() {
    return usage.isRetired() || context.isClosed();
  }

  void checkUsable() {
    context.checkUsable();
    if (usage.isRetired()) {
      throw new IllegalStateException("The stream is closed. Close it after its last use.");
    }
  }

  /** Returns what withdraws the action. */
  public Runnable onDestroy(Runnable action) {
    lock.lock();
    try {
      checkUsable();
      lastWishes.add(action);
      return () -> lastWishes.remove(action);
    } finally {
      lock.unlock();
    }
  }

  @Override
  @Nullable String description() {
    return kind == Kind.INTERNAL ? null : "stream";
  }

  @Override
  List<Fence> unfinished() {
    if (kind != Kind.IMPORTED) {
      return List.of(fenceHere());
    }
    endOwnLoans();
    drain(); // Its owner may destroy it as soon as close returns, so it cannot be polled later.
    return List.of();
  }

  @Override
  void destroy() {
    lastWishes.forEach(action -> CleanUp.runUsersCode(context, "A stream's last action", action));
    lock.lock();
    try {
      context.queues.remove(this);
      progress.destroy();
      if (kind != Kind.IMPORTED) {
        context.driver.destroyStream(context.handle, handle);
      }
    } finally {
      lock.unlock();
    }
  }
}
