package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The events that stand for positions in one stream, oldest first.
 *
 * <p>Only the holder of the stream's lock changes the list. Any thread may read it and query an
 * event that it has claimed, so those who wait do not hold up those who launch. A reader that races
 * with a change may miss a marker, and finds it at its next poll.
 */
final class Markers {
  private static final int MAX_SPARE = 16;

  private final Context context;
  private final long stream;
  private volatile @Nullable Marker oldest;
  private volatile long newestPosition;

  // Guarded by the stream's lock.
  private final Deque<Marker> spare = new ArrayDeque<>();
  private @Nullable Marker newest;
  private int count;

  private static final class Marker {
    final long event;

    /** Set while it is queried, recorded, spare or destroyed. */
    final AtomicBoolean claimed = new AtomicBoolean(true);

    volatile long position;
    volatile @Nullable Marker next;

    Marker(long event) {
      this.event = event;
    }
  }

  Markers(Context context, long stream) {
    this.context = context;
    this.stream = stream;
  }

  long newestPosition() {
    return newestPosition;
  }

  int count() {
    return count;
  }

  /** Records an event for all that the driver has been given so far. */
  void add(long position) {
    if (spare.isEmpty()) {
      spare.add(new Marker(context.driver.createEvent(context.handle, false)));
    }
    Marker marker = spare.getLast();
    context.driver.recordEvent(context.handle, stream, marker.event);
    spare.removeLast();
    marker.position = position;
    marker.next = null;
    marker.claimed.set(false);
    if (newest == null) {
      oldest = marker;
    } else {
      newest.next = marker;
    }
    newest = marker;
    newestPosition = position;
    count++;
  }

  /** Asks about the first marker at or after a position. Returns its own if it is done, or 0. */
  long query(long position) {
    Marker marker = oldest;
    while (marker != null && marker.position < position) {
      marker = marker.next;
    }
    if (marker == null || !marker.claimed.compareAndSet(false, true)) {
      return 0;
    }
    try {
      return context.driver.isEventDone(context.handle, marker.event) ? marker.position : 0;
    } finally {
      marker.claimed.set(false);
    }
  }

  /** Takes back the markers up to a position that has been reached. */
  void recycle(long reached) {
    Marker first = oldest;
    while (first != null && first.position <= reached && first.claimed.compareAndSet(false, true)) {
      Marker done = first;
      first = done.next;
      oldest = first;
      if (first == null) {
        newest = null;
      }
      count--;
      if (spare.size() < MAX_SPARE) {
        spare.add(done);
      } else {
        context.driver.destroyEvent(context.handle, done.event);
      }
    }
  }

  void destroy() {
    for (Marker marker = oldest; marker != null; marker = marker.next) {
      for (long start = System.nanoTime(); !marker.claimed.compareAndSet(false, true); ) {
        Backoff.pauseUninterruptibly(start);
      }
      spare.add(marker);
    }
    oldest = null;
    for (Marker marker : spare) {
      context.quietly(() -> context.driver.destroyEvent(context.handle, marker.event));
    }
  }
}
