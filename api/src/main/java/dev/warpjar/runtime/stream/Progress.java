package dev.warpjar.runtime.stream;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How far one stream has got. Its operations are numbered 2, 4, 6 and so on. The odd position
 * before an operation stands for the uploads that were sent for it.
 *
 * <p>The driver can only say whether a whole stream is idle, and a busy one may never be. So when
 * more work follows a position that somebody waits for, an event is first recorded there. A stream
 * that is launched on and waited for in turn needs none.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Under the stream's lock.
final class Progress implements Timeline {
  private static final int STEP = 2;
  private static final long DESTROYED = Long.MAX_VALUE;

  /** Waits that were given up leave their markers behind. Beyond this many, those are polled. */
  private static final int MARKERS_BEFORE_POLLING = 64;

  /** A loop of short deadlines takes a fence each time, and must not use up events. */
  private static final int MAX_MARKERS_FOR_UNSEEN_WORK = 256;

  private final Context context;
  private final long stream;
  private final StreamLock lock;
  private final Markers markers;
  private final AtomicLong reached = new AtomicLong();
  private volatile boolean markerWanted;

  // Written under the stream's lock.
  private volatile long begun;
  private final AtomicLong ended = new AtomicLong();
  private volatile boolean shared;

  Progress(Context context, long stream, StreamLock lock) {
    this.context = context;
    this.stream = stream;
    this.lock = lock;
    this.markers = new Markers(context, stream);
  }

  /** Returns the position of the last operation, of which the driver may still lack a part. */
  long begun() {
    return begun;
  }

  /** Returns the position of the last operation that the driver has in full. */
  long ended() {
    return ended.get();
  }

  /** Returns the position up to which the work is known to have run. */
  long reached() {
    return reached.get();
  }

  boolean isDestroyed() {
    return reached() == DESTROYED;
  }

  /** Tells whether another library may queue work that is not counted here. */
  boolean isShared() {
    return shared;
  }

  // Under the stream's lock

  void share() {
    shared = true;
  }

  /** Numbers the operation that is about to be queued. */
  void beginOperation() {
    if (markerWanted) {
      markerWanted = false;
      markEnd();
    }
    begun = begun + STEP;
  }

  void endOperation() {
    ended.setRelease(begun);
  }

  /** Records an event for what has been queued for the begun operation so far. */
  void markPrerequisites() {
    mark(begun - 1);
  }

  private void markEnd() {
    long position = ended();
    if (position > reached() && position > markers.newestPosition()) {
      mark(position);
    }
  }

  private void mark(long position) {
    markers.recycle(reached());
    if (markers.count() > MARKERS_BEFORE_POLLING) {
      pollMarkers();
    }
    markers.add(position);
  }

  /** Returns a position for all the work so far, that of other libraries included. */
  long fence() {
    countUnseenWork();
    markerWanted = true;
    try {
      markIfShared();
    } catch (DriverException e) {
      var _ = context.explain(e); // A fault fails the wait. Else it polls the whole stream.
    }
    return begun;
  }

  private void countUnseenWork() {
    if (shared && ended() == begun) {
      begun = begun + STEP;
      endOperation();
    }
  }

  /** Another library's work may follow at any time, with no chance of a marker before it. */
  private void markIfShared() {
    if (shared && ended() == begun && !isDestroyed()) {
      markers.recycle(reached());
      if (markers.count() < MAX_MARKERS_FOR_UNSEEN_WORK) {
        markEnd();
      }
    }
  }

  /** Asks the driver whether all work has ended. */
  boolean isIdle() {
    countUnseenWork();
    try {
      pollEnd();
    } catch (DriverException e) {
      throw context.explain(e);
    }
    return reached() >= begun;
  }

  /** Asks the driver, if need be, whether the operations before the begun one have all run. */
  boolean pollEnd() {
    long position = ended();
    if (reached() < position && context.driver.isStreamDone(context.handle, stream)) {
      reach(position);
    }
    return reached() >= position;
  }

  /** Ends the tracking of a stream whose work is over. */
  void destroy() {
    reached.set(DESTROYED);
    markers.destroy();
  }

  // On any thread

  /** Has a marker precede the next operation, so that a later poll need not cover that. */
  void wantMarker() {
    if (!markerWanted) {
      markerWanted = true;
    }
  }

  @Override
  public boolean hasReached(long position) {
    try {
      if (reached() >= position) {
        return true;
      } else if (markers.newestPosition() >= position) {
        reach(markers.query(position));
      } else {
        tryPollEnd();
      }
      return reached() >= position;
    } catch (DriverException e) {
      throw context.explain(e);
    }
  }

  /** Learns all that the driver can tell without a wait. */
  void poll() {
    try {
      if (markers.newestPosition() < begun && reached() < begun) {
        tryPollEnd();
      }
      pollMarkers();
    } catch (DriverException e) {
      throw context.explain(e);
    }
  }

  private void pollMarkers() {
    for (long known = reached(); known < markers.newestPosition(); known = reached()) {
      long done = markers.query(known + 1);
      if (done == 0) {
        return;
      }
      reach(done);
    }
  }

  private void tryPollEnd() {
    wantMarker();
    if (lock.tryLock()) {
      try {
        if (!pollEnd()) {
          markIfShared();
        }
      } finally {
        lock.unlock();
      }
    }
  }

  private void reach(long position) {
    long known = reached();
    while (known < position && !reached.compareAndSet(known, position)) {
      known = reached();
    }
  }

  void awaitUninterruptibly(long position) {
    if (reached() < position) {
      for (long start = System.nanoTime(); !hasReached(position); ) {
        Backoff.pauseUninterruptibly(start);
      }
    }
  }
}
