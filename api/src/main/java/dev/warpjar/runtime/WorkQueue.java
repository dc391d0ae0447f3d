package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** One of the driver's streams. Its lock is held around every call on it. */
public final class WorkQueue implements Resource {
  final Context context;
  final long handle;
  final RecentLaunches recent = new RecentLaunches();

  private final ReentrantLock lock = new ReentrantLock();
  private final Progress progress;
  private volatile boolean closed;

  private WorkQueue(Context context) {
    this.context = context;
    this.handle = context.driver.createStream(context.handle);
    this.progress = new Progress(context, handle);
  }

  /** Creates a stream that the user should close if {@code listed}. */
  public static WorkQueue create(Context context, boolean listed) {
    return context.call(
        () -> {
          WorkQueue queue = LongCalls.get(() -> new WorkQueue(context));
          context.queues.add(queue);
          if (listed) {
            context.resources.add(queue, "stream", 0);
          } else {
            context.resources.addUnlisted(queue);
          }
          return queue;
        });
  }

  /** Takes the lock for one operation, which {@link #end} must follow unless this throws. */
  void begin() {
    lock.lock();
    boolean begun = false;
    try {
      checkUsable();
      progress.advance();
      begun = true;
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      if (!begun) {
        lock.unlock();
      }
    }
  }

  void end() {
    lock.unlock();
  }

  boolean isHeldByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  /** Queues one operation, which is given the stream's handle. */
  void submit(LongConsumer operation) {
    begin();
    try {
      operation.accept(handle);
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      end();
    }
  }

  /** Returns the number of the operation that the calling thread has begun. */
  long position() {
    return progress.queued();
  }

  long reached() {
    return progress.reached();
  }

  boolean isDestroyed() {
    return reached() == Long.MAX_VALUE;
  }

  /** Waits for an operation that is being queued, and returns the position of the last one. */
  private long fence() {
    lock.lock();
    try {
      return progress.fence();
    } finally {
      lock.unlock();
    }
  }

  Fence fenceHere() {
    return new Fence(this, fence());
  }

  /** Returns a fence unless the stream is known to have passed a position that its lock guards. */
  Optional<Fence> fenceIfBehind(LongSupplier position) {
    lock.lock();
    try {
      return reached() < position.getAsLong() ? Optional.of(fenceHere()) : Optional.empty();
    } finally {
      lock.unlock();
    }
  }

  /** Updates {@link #reached}, as far as a fence's position. Works on a closed stream too. */
  void poll(long position) {
    lock.lock();
    try {
      progress.poll(position);
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      lock.unlock();
    }
  }

  private boolean hasReached(long position) {
    if (reached() < position) {
      poll(position);
    }
    return reached() >= position;
  }

  void await(long position) {
    for (long start = System.nanoTime(); !hasReached(position); Backoff.pause(start)) {
      context.checkUsable();
    }
    context.checkUsable();
  }

  /** Waits for work that is known to be short. */
  void awaitUninterruptibly() {
    long position = fence();
    Backoff.awaitUninterruptibly(() -> hasReached(position));
  }

  /** Waits until the work has ended or the GPU has faulted. */
  void drain() {
    context.quietly(this::awaitUninterruptibly);
  }

  public void synchronize() {
    checkUsable();
    await(fence());
  }

  public boolean isIdle() {
    checkUsable();
    lock.lock();
    try {
      return hasReached(progress.queued());
    } finally {
      lock.unlock();
    }
  }

  public boolean isClosed() {
    return closed || context.isClosed();
  }

  private void checkUsable() {
    context.checkUsable();
    if (closed) {
      throw new IllegalStateException("The stream is closed. Close it after its last use.");
    }
  }

  List<String> recentLaunches() {
    return recent.describe();
  }

  public void close() {
    context.resources.close(this);
  }

  @Override
  public List<Fence> retire() {
    closed = true;
    return List.of(fenceHere());
  }

  @Override
  public void destroy() {
    lock.lock();
    try {
      context.queues.remove(this);
      progress.destroy();
      context.driver.destroyStream(context.handle, handle);
    } finally {
      lock.unlock();
    }
  }
}
