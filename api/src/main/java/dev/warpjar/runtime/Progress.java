package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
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

  /** A loop of short deadlines takes a fence each time, and must not use up events. */
  private static final int MAX_MARKERS_FOR_UNSEEN_WORK = 256;

  private static final long NONE = Long.MAX_VALUE;

  private final Context context;
  private final long stream;
  private final Deque<Marker> recorded = new ArrayDeque<>();
  private final Deque<Marker> spare = new ArrayDeque<>();
  private long queued;
  private long opened = NONE;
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

  /** As {@link #advance}. The driver may lack a part of the operation until {@link #close}. */
  void open() {
    advance();
    opened = queued;
  }

  void close() {
    opened = NONE;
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

  /** As {@link #fence}, where another library's work may follow with no chance of a marker. */
  long fenceUnseenWork() {
    countUnseenWork();
    long position = fence();
    if (tailIsAwaited && opened == NONE && recorded.size() < MAX_MARKERS_FOR_UNSEEN_WORK) {
      try {
        markTail();
      } catch (DriverException e) {
        var _ = context.explain(e); // A fault fails the wait. Else it polls the whole stream.
      }
    }
    return position;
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
      reached = Math.min(queued, opened - 1);
      tailIsAwaited &= reached < queued;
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
