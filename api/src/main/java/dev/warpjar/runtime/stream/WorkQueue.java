package dev.warpjar.runtime.stream;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.CleanUp;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.context.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One of the driver's streams. Work reaches it in operations: {@link #begin}, the use of some
 * resources, driver calls on the {@link #target}, and {@link #end}.
 */
public final class WorkQueue extends Resource {
  private static final long SILENT_DRAIN_NANOS = 5_000_000_000L;

  public final Streams streams;
  public final RecentLaunches recent = new RecentLaunches();
  final Progress progress;

  /**
   * Whether a new array shares memory with earlier work here, which the next kernel must then not
   * overlap.
   */
  public volatile boolean reusesBusyMemory;

  private final long handle;
  private final Kind kind;
  private final StreamLock lock = new StreamLock(this);
  private final AtomicInteger virtualWaiters = new AtomicInteger();
  private final List<Runnable> destroyActions = new CopyOnWriteArrayList<>();

  // Guarded by the lock.
  private final List<Prerequisite> prerequisites = new ArrayList<>();
  private int openOperations;
  private long orderingEvent;

  enum Kind {
    INTERNAL,
    DEFAULT,
    USERS,
    IMPORTED
  }

  /** What becomes of the operations that one thread begins. */
  public enum Mode {
    /** Each is queued by itself. */
    PLAIN,
    /** They are parts of a loan, among another library's work. */
    LENT,
    /** They go to a graph, lent or not. */
    RECORDING
  }

  WorkQueue(Streams streams, Kind kind, long handle) {
    super(streams.context);
    this.streams = streams;
    this.kind = kind;
    this.handle = handle;
    this.progress = new Progress(context, handle, lock);
    if (kind == Kind.IMPORTED) {
      progress.share();
    }
  }

  /** Returns the mode for this thread. */
  public Mode mode() {
    return capture() != null ? Mode.RECORDING : isLentHere() ? Mode.LENT : Mode.PLAIN;
  }

  /** Returns this thread's recording of this stream, if it makes one. */
  public @Nullable Capture capture() {
    Capture own = streams.ownCapture();
    return own != null && own.queue() == this ? own : null;
  }

  // Operations

  /**
   * Takes the lock for one operation, which {@link #end} must follow unless this throws. One that
   * begins within another, as in a loan, is a part of that one.
   */
  public void begin() {
    Capture own = streams.ownCapture();
    if (own != null && own.queue() != this && kind == Kind.DEFAULT && !isBegunHere()) {
      own.noteWorkOnDefaultStream();
    }
    begin(own);
  }

  private void begin(@Nullable Capture own) {
    lock.lock();
    boolean begun = false;
    try {
      checkUsable();
      if (openOperations == 0 && (own == null || own.queue() != this)) {
        progress.beginOperation();
      }
      openOperations++;
      begun = true;
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      if (!begun) {
        lock.unlock();
      }
    }
  }

  /**
   * As {@link #begin}, for Warpjar's own work, even while the device closes. Returns false if the
   * stream is closed, or is not plain for this thread.
   */
  public boolean tryBeginOwnWork() {
    if (mode() != Mode.PLAIN) {
      return false;
    }
    lock.lock();
    boolean begun = false;
    try {
      if (!isClosedItself() && !progress.isDestroyed() && openOperations == 0) {
        progress.beginOperation();
        openOperations++;
        begun = true;
      }
      return begun;
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      if (!begun) {
        lock.unlock();
      }
    }
  }

  /** Has the begun operation follow some other work. */
  public void require(Prerequisite work) {
    prerequisites.add(work);
  }

  /** Sees to the prerequisites, and returns the driver's stream for the begun operation. */
  public long target() {
    if (!prerequisites.isEmpty()) {
      prerequisites.getFirst().meetAll(prerequisites, this);
      prerequisites.clear();
    }
    Capture own = capture();
    return own == null ? handle : own.stream();
  }

  /**
   * Begins to time what the begun operation queues next, if a profile is open and it is not
   * recorded.
   */
  public @Nullable Timing startTiming(boolean runsKernels) {
    return context.meter.isTiming() && capture() == null
        ? context.meter.start(target(), runsKernels)
        : null;
  }

  public void onCopy(@Nullable Timing timing, Events.Direction direction, long bytes) {
    if (capture() == null) {
      context.meter.onCopy(timing, direction, bytes);
    }
  }

  public void end() {
    if (--openOperations == 0) {
      abandonOperation();
    }
    lock.unlock();
  }

  /** Ends the begun operation, however much of it has been queued. */
  void abandonOperation() {
    openOperations = 0;
    if (!prerequisites.isEmpty()) {
      prerequisites.clear();
    }
    progress.endOperation();
  }

  /** Tells whether this thread has begun an operation or a loan. */
  public boolean isBegunHere() {
    return lock.isHeldByCurrentThread() && openOperations > 0;
  }

  /** Returns the position of the last operation that has begun. */
  public long position() {
    return progress.begun();
  }

  // Prerequisites of the begun operation

  /** Tells whether work that is queued now would start at once. It may ask the driver. */
  public boolean isClear() {
    return !progress.isShared() && openOperations == 1 && !isLentHere() && progress.pollEnd();
  }

  /** Returns the driver's stream, without regard to prerequisites or a recording. */
  public long handle() {
    return handle;
  }

  /** Returns the point between the prerequisites that are queued here and the operation. */
  public Fence afterPrerequisites() {
    return new Fence(this, progress.begun() - 1);
  }

  /** Lets other threads wait for {@link #afterPrerequisites} without waiting for the operation. */
  public void markPrerequisites() {
    progress.markPrerequisites();
  }

  /** Returns an event for the lock's holder to record elsewhere and wait for here. */
  public long orderingEvent() {
    if (orderingEvent == 0) {
      orderingEvent = context.driver.createEvent(context.handle, false);
    }
    return orderingEvent;
  }

  // Loans

  /** Begins an operation for another library, and returns its ticket. */
  public long lend() {
    begin(streams.ownCapture());
    return lock.addLoan();
  }

  public boolean isLentHere() {
    return lock.newestLoan() != 0;
  }

  /** Tells whether a loan is open, and is this thread's. */
  public boolean isLentHere(long ticket) {
    return lock.hasLoan(ticket);
  }

  /** Does nothing unless the loan is open, and is this thread's. */
  public void endLoan(long ticket) {
    if (lock.removeLoan(ticket)) {
      end();
    }
  }

  /** Returns the ticket of this thread's newest open loan, or 0. */
  public long newestLoan() {
    return lock.newestLoan();
  }

  /** Ends this thread's loans that began after the one with this ticket. */
  public void endLoansAfter(long ticket) {
    for (long newest = newestLoan(); newest > ticket; newest = newestLoan()) {
      endLoan(newest);
    }
  }

  /** Ends all that this thread has left open, which it could else neither wait for nor destroy. */
  void endOwnLoans() {
    endLoansAfter(0);
    while (isBegunHere()) {
      end();
    }
  }

  /** Returns the handle. From now on the stream may hold work that was not counted here. */
  public long export() {
    lock.lock();
    try {
      checkUsable();
      progress.share();
      return handle;
    } finally {
      lock.unlock();
    }
  }

  // Progress

  /** Returns the position up to which the work is known to have run. */
  public long reached() {
    return progress.reached();
  }

  /** Returns the position of the last operation that has been queued in full. */
  public long ended() {
    return progress.ended();
  }

  public boolean isDestroyed() {
    return progress.isDestroyed();
  }

  /** Tells whether nothing is queued, as far as is known without asking the driver. */
  public boolean isKnownIdle() {
    return !progress.isShared() && reached() >= position();
  }

  /** Brings {@link #reached} up to date, and keeps later work from hiding the progress so far. */
  public void poll() {
    progress.poll();
  }

  /** Returns the point after the begun operation, for which the caller is going to wait. */
  public Fence afterOperation() {
    progress.wantMarker();
    return new Fence(this, position());
  }

  /** Waits for an operation that is being queued, and returns the point after all work so far. */
  public Fence fence() {
    lock.lock();
    try {
      return new Fence(this, progress.fence());
    } finally {
      lock.unlock();
    }
  }

  /** Returns the position of a {@link #fence}, or -1 if the time runs out first. */
  long fenceWithin(long timeoutNanos) {
    try {
      if (!lock.tryLock(timeoutNanos)) {
        return -1;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException();
    }
    try {
      return progress.fence();
    } finally {
      lock.unlock();
    }
  }

  /** Runs driver calls that queue no work. They are given 0 if the stream has been destroyed. */
  public boolean withHandle(LongPredicate calls) {
    lock.lock();
    try {
      return calls.test(isDestroyed() ? 0 : handle);
    } finally {
      lock.unlock();
    }
  }

  // Waiting

  /** Returns false if the time runs out first. */
  boolean await(long position, long timeoutNanos) {
    if (reached() < position && isBegunHere()) {
      throw new IllegalStateException(
          "Cannot wait for a stream that is lent on this thread. Close the loan first.");
    }
    if (reached() >= position || !Thread.currentThread().isVirtual()) {
      return streams.await(progress, position, timeoutNanos);
    }
    try {
      if (virtualWaiters.getAndIncrement() > 0 && timeoutNanos == Backoff.FOR_EVER) {
        // Those who polled for themselves would overtake. A failure shows in the wait below.
        boolean _ = streams.watcher.await(progress, position, timeoutNanos);
      }
      return streams.await(progress, position, timeoutNanos);
    } finally {
      virtualWaiters.decrementAndGet();
    }
  }

  /** Waits for the work queued so far. Returns false if the time runs out first. */
  public boolean synchronize(long timeoutNanos) {
    checkAwaitable();
    long start = System.nanoTime();
    long position = fenceWithin(timeoutNanos);
    return position >= 0 && await(position, timeoutNanos - (System.nanoTime() - start));
  }

  public CompletableFuture<Void> whenDone() {
    checkAwaitable();
    return streams.watcher.future(progress, fence().position());
  }

  private void checkAwaitable() {
    checkUsable();
    if (capture() != null) {
      throw Capture.refusal("wait for the stream");
    }
  }

  public boolean isIdle() {
    lock.lock();
    try {
      checkUsable();
      return progress.isIdle();
    } finally {
      lock.unlock();
    }
  }

  /** Waits until the work has ended or the GPU has faulted. */
  public void drain() {
    Thread lender = lock.lender();
    if (lender != null && !isFreeWithin(SILENT_DRAIN_NANOS)) {
      Log.warn("Closing waits for a StreamLoan that " + lender + " has open. Close that first.");
    }
    context.quietly(() -> fence().awaitUninterruptibly());
  }

  private boolean isFreeWithin(long timeoutNanos) {
    try {
      return fenceWithin(timeoutNanos) >= 0;
    } catch (WaitInterruptedException e) {
      return lock.lender() == null;
    }
  }

  // Lifetime

  public void checkUsable() {
    context.checkUsable();
    if (isClosedItself()) {
      throw new IllegalStateException("The stream is closed. Close it after its last use.");
    }
  }

  /** Returns what withdraws the action. */
  public Runnable onDestroy(Runnable action) {
    lock.lock();
    try {
      checkUsable();
      destroyActions.add(action);
      return () -> destroyActions.remove(action);
    } finally {
      lock.unlock();
    }
  }

  @Override
  protected @Nullable String description() {
    return kind == Kind.USERS || kind == Kind.IMPORTED ? "stream" : null;
  }

  @Override
  protected void dispose() {
    if (kind == Kind.IMPORTED) {
      endOwnLoans();
      drain(); // Its owner may destroy it as soon as close returns, so it cannot be polled later.
      streams.releases.destroyAfter(List.of(), this);
    } else {
      streams.releases.destroyAfter(List.of(fence()), this);
    }
  }

  @Override
  protected void destroy() {
    destroyActions.forEach(
        action -> CleanUp.runUsersCode(context, "A stream's last action", action));
    lock.lock();
    try {
      streams.remove(this);
      progress.destroy();
      if (orderingEvent != 0) {
        context.quietly(() -> context.driver.destroyEvent(context.handle, orderingEvent));
      }
      if (kind != Kind.IMPORTED) {
        context.driver.destroyStream(context.handle, handle);
      }
    } finally {
      lock.unlock();
    }
  }
}
