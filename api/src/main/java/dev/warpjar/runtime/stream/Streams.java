package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Workload;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** All the streams of one device, and the threads that record or wait for them. */
public final class Streams implements Workload {
  /** A virtual thread that others keep from its carrier for long still polls this often. */
  private static final int FEWEST_YIELDS = 3;

  public final Context context;
  public final DeferredReleases releases;
  final Watcher watcher;

  private final Set<WorkQueue> queues = ConcurrentHashMap.newKeySet();
  private final Map<Thread, Capture> captures = new ConcurrentHashMap<>();
  private final AtomicInteger captureCount = new AtomicInteger();

  private Streams(Context context) {
    this.context = context;
    this.releases = new DeferredReleases(context);
    this.watcher = new Watcher(context);
  }

  public static Streams of(Context context) {
    Streams streams = new Streams(context);
    context.attach(streams);
    return streams;
  }

  /** Creates a stream that users never see. */
  public WorkQueue newInternal() {
    return create(WorkQueue.Kind.INTERNAL, 0);
  }

  public WorkQueue newDefault() {
    return create(WorkQueue.Kind.DEFAULT, 0);
  }

  /** Creates a stream for a user. An urgency above the device's highest counts as that. */
  public WorkQueue newQueue(int urgency) {
    return create(WorkQueue.Kind.USERS, urgency == 0 ? 0 : -Math.min(urgency, highestUrgency()));
  }

  /** Wraps another library's stream, which stays that library's to destroy. */
  public WorkQueue wrap(long handle) {
    return context.call(() -> add(WorkQueue.Kind.IMPORTED, handle));
  }

  private WorkQueue create(WorkQueue.Kind kind, int priority) {
    return context.call(() -> add(kind, LongCalls.get(() -> createHandle(priority))));
  }

  private long createHandle(int priority) {
    return priority == 0
        ? context.driver.createStream(context.handle)
        : context
            .driver
            .feature(StreamPriorities.class)
            .orElseThrow()
            .createPriorityStream(context.handle, priority);
  }

  private WorkQueue add(WorkQueue.Kind kind, long handle) {
    WorkQueue queue = new WorkQueue(this, kind, handle);
    queues.add(queue);
    return context.resources.add(queue);
  }

  void remove(WorkQueue queue) {
    queues.remove(queue);
  }

  public int highestUrgency() {
    Optional<StreamPriorities> priorities = context.driver.feature(StreamPriorities.class);
    return context.call(() -> priorities.map(p -> -p.greatestPriority(context.handle)).orElse(0));
  }

  // Recording

  /** Returns the recording that this thread makes, if any. */
  public @Nullable Capture ownCapture() {
    return captureCount.get() == 0 ? null : captures.get(Thread.currentThread());
  }

  /** Sends this thread's operations on one stream to a recording, until {@link #endCapture}. */
  public void beginCapture(Capture capture) {
    captures.put(Thread.currentThread(), capture);
    captureCount.incrementAndGet();
  }

  public void endCapture() {
    captureCount.decrementAndGet();
    captures.remove(Thread.currentThread());
  }

  // Waiting

  /** Waits for the work queued on every stream so far, then frees what was waiting for it. */
  public boolean synchronize(long timeoutNanos) {
    context.checkUsable();
    if (ownCapture() != null) {
      throw Capture.refusal("wait for the device");
    }
    long start = System.nanoTime();
    List<Fence> fences = new ArrayList<>();
    for (WorkQueue queue : queues) {
      long position = queue.fenceWithin(timeoutNanos - (System.nanoTime() - start));
      if (position < 0) {
        return false;
      }
      fences.add(new Fence(queue, position));
    }
    for (Fence fence : fences) {
      if (!fence.queue().await(fence.position(), timeoutNanos - (System.nanoTime() - start))) {
        return false;
      }
    }
    releases.collect();
    return true;
  }

  /**
   * Waits for a position. Returns false if the time runs out first. A virtual thread yields between
   * its first polls, so that short work costs no hand-over and keeps no other thread waiting.
   */
  @SuppressWarnings("ThreadPriorityCheck")
  boolean await(Timeline timeline, long position, long timeoutNanos) {
    boolean virtual = Thread.currentThread().isVirtual();
    long start = System.nanoTime();
    for (int polls = 1; !timeline.hasReached(position); polls++) {
      context.checkUsable();
      long left = timeoutNanos - (System.nanoTime() - start);
      if (left <= 0) {
        return false;
      }
      if (Backoff.spin(start) || (virtual && polls <= FEWEST_YIELDS)) {
        if (virtual) {
          Thread.yield();
        }
        continue;
      }
      Backoff.checkInterrupt();
      if (!virtual) {
        Backoff.park(start, left);
      } else if (watcher.await(timeline, position, left)) {
        break;
      }
    }
    context.checkUsable();
    return true;
  }

  // Closing

  @Override
  public void endOwnLoans() {
    queues.forEach(WorkQueue::endOwnLoans);
  }

  @Override
  public void drain() {
    queues.forEach(WorkQueue::drain);
  }

  @Override
  public List<String> recentLaunches() {
    return queues.stream().flatMap(queue -> queue.recent.describe().stream()).toList();
  }
}
