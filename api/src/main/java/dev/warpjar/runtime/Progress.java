package dev.warpjar.runtime;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How far one stream has got. Its operations are numbered from 1, and its lock guards all of this
 * but {@link #reached}.
 *
 * <p>The driver can only say whether a whole stream is idle, and a busy one may never be. So when
 * more work follows a position that somebody waits for, an event is first recorded there. A stream
 * that is launched on and waited for in turn needs none.
 */
final class Progress {
  private static final int MAX_SPARE_MARKERS = 16;

  private final Context context;
  private final long stream;
  private final Deque<Marker> recorded = new ArrayDeque<>();
  private final Deque<Marker> spare = new ArrayDeque<>();
  private long queued;
  private boolean tailIsAwaited;
  private volatile long reached;

  private static final class Marker {
    final long event;
    long position;

    Marker(long event) {
      this.event = event;
    }
  }

  Progress(Context context, long stream) {
    this.context = context;
    this.stream = stream;
  }

  long queued() {
    return queued;
  }

  long reached() {
    return reached;
  }

  /** Numbers the operation that is about to be queued. */
  void advance() {
    if (tailIsAwaited) {
      markTail();
    }
    queued++;
  }

  /** Numbers whatever another library may have queued. An earlier fence then waits for it too. */
  void countUnseenWork() {
    queued++;
  }

  /** Returns the position of the last operation, which {@link #poll} can then be asked about. */
  long fence() {
    tailIsAwaited = reached < queued;
    return queued;
  }

  /** Asks the driver for news, up to a position that {@link #fence} gave. */
  void poll(long position) {
    while (reached < position && !recorded.isEmpty()) {
      Marker first = recorded.getFirst();
      if (!context.driver.isEventDone(context.handle, first.event)) {
        return;
      }
      reached = first.position;
      recycle(recorded.removeFirst());
    }
    if (reached < position && context.driver.isStreamDone(context.handle, stream)) {
      reached = queued;
      tailIsAwaited = false;
    }
  }

  private void markTail() {
    // Waits that were interrupted leave their markers behind.
    if (recorded.size() > MAX_SPARE_MARKERS) {
      poll(recorded.getLast().position);
    }
    if (spare.isEmpty()) {
      spare.add(new Marker(context.driver.createEvent(context.handle, false)));
    }
    Marker marker = spare.getLast();
    context.driver.recordEvent(context.handle, stream, marker.event);
    marker.position = queued;
    recorded.add(spare.removeLast());
    tailIsAwaited = false;
  }

  private void recycle(Marker marker) {
    if (spare.size() < MAX_SPARE_MARKERS) {
      spare.add(marker);
    } else {
      context.driver.destroyEvent(context.handle, marker.event);
    }
  }

  /** Ends the tracking of a stream whose work is over. */
  void destroy() {
    reached = Long.MAX_VALUE;
    spare.addAll(recorded);
    for (Marker marker : spare) {
      context.quietly(() -> context.driver.destroyEvent(context.handle, marker.event));
    }
  }
}
