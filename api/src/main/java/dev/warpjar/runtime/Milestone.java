package dev.warpjar.runtime;

import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;

/** One of the driver's events. Its monitor is held around every call on it. */
public final class Milestone implements Resource {
  private final Context context;
  private final long handle;
  private final boolean timed;
  private final Object monitor = new Object();
  private volatile boolean recorded;
  private volatile boolean closed;

  private Milestone(Context context, boolean timed) {
    this.context = context;
    this.handle = context.driver.createEvent(context.handle, timed);
    this.timed = timed;
  }

  public static Milestone create(Context context, boolean timed) {
    return context.call(
        () -> {
          Milestone event = new Milestone(context, timed);
          context.resources.add(event, "event", 0);
          return event;
        });
  }

  public void recordOn(WorkQueue queue) {
    checkSameDevice(queue.context);
    queue.submit(
        stream -> {
          synchronized (monitor) {
            checkOpen();
            context.driver.recordEvent(context.handle, stream, handle);
            recorded = true;
          }
        });
  }

  public void holdBack(WorkQueue queue) {
    checkSameDevice(queue.context);
    queue.submit(
        stream -> {
          synchronized (monitor) {
            checkOpen();
            context.driver.waitForEvent(context.handle, stream, handle);
          }
        });
  }

  public boolean isDone() {
    return ask(event -> context.driver.isEventDone(context.handle, event));
  }

  public void await() {
    long start = System.nanoTime();
    while (!isDone()) {
      Backoff.pause(start);
    }
  }

  public Duration timeSince(Milestone start) {
    checkSameDevice(start.context);
    start.awaitTimestamp();
    awaitTimestamp();
    // One order for the two monitors, whichever event is asked about the other.
    Milestone outer = handle < start.handle ? this : start;
    Milestone inner = handle < start.handle ? start : this;
    float millis =
        outer.ask(
            _ ->
                inner.ask(_ -> context.driver.elapsedMillis(context.handle, start.handle, handle)));
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  private void awaitTimestamp() {
    if (!timed || !recorded) {
      throw new IllegalStateException(
          "The event has no time. Take both from Device.newTimedEvent(), and record them first.");
    }
    await();
  }

  private <T> T ask(LongFunction<T> question) {
    return context.call(
        () -> {
          synchronized (monitor) {
            checkOpen();
            return question.apply(handle);
          }
        });
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The event is closed. Close it after its last use.");
    }
  }

  private void checkSameDevice(Context other) {
    if (other != context) {
      throw new IllegalArgumentException(
          "The event belongs to another Device. Take streams and events from one.");
    }
  }

  public void close() {
    context.resources.close(this);
  }

  @Override
  public List<Fence> retire() {
    synchronized (monitor) {
      closed = true;
    }
    return List.of();
  }

  @Override
  public void destroy() {
    context.driver.destroyEvent(context.handle, handle);
  }
}
