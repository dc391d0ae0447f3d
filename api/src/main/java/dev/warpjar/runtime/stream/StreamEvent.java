package dev.warpjar.runtime.stream;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Resource;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;

/** One of the driver's events. Its monitor is held around every call on it. */
public final class StreamEvent extends Resource implements Timeline {
  private final Streams streams;
  private final long handle;
  private final boolean timed;
  private final Object monitor = new Object();
  private volatile boolean recorded;
  private boolean destroyed;

  private StreamEvent(Streams streams, boolean timed) {
    super(streams.context);
    this.streams = streams;
    this.handle = context.driver.createEvent(context.handle, timed);
    this.timed = timed;
  }

  public static StreamEvent create(Streams streams, boolean timed) {
    Context context = streams.context;
    return context.call(() -> context.resources.add(new StreamEvent(streams, timed)));
  }

  public void recordOn(WorkQueue queue) {
    queue(queue, true);
  }

  public void awaitOn(WorkQueue queue) {
    queue(queue, false);
  }

  private void queue(WorkQueue queue, boolean record) {
    checkSameDevice(queue.context);
    queue.begin();
    try {
      if (queue.mode() == WorkQueue.Mode.RECORDING) {
        throw Capture.refusal("record or wait for an event");
      }
      synchronized (monitor) {
        checkOpen();
        if (record) {
          context.driver.recordEvent(context.handle, queue.target(), handle);
          recorded = true;
        } else {
          context.driver.waitForEvent(context.handle, queue.target(), handle);
        }
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }

  public boolean isDone() {
    checkOpen();
    return hasReached(0);
  }

  /** Works on a closed event too, for as long as a future holds it. */
  @Override
  public boolean hasReached(long position) {
    context.enter();
    try {
      synchronized (monitor) {
        if (destroyed) {
          throw closedError();
        }
        return context.driver.isEventDone(context.handle, handle);
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      context.leave();
    }
  }

  public boolean await(long timeoutNanos) {
    checkOpen();
    return streams.await(this, 0, timeoutNanos);
  }

  public CompletableFuture<Void> whenDone() {
    context.checkUsable();
    if (!tryHold()) {
      throw closedError();
    }
    CompletableFuture<Void> future = streams.watcher.future(this, 0);
    var _ = future.whenComplete((_, _) -> release());
    return future;
  }

  public Duration timeSince(StreamEvent start) {
    checkSameDevice(start.context);
    start.awaitTimestamp();
    awaitTimestamp();
    // One order for the two monitors, whichever event is asked about the other.
    StreamEvent outer = handle < start.handle ? this : start;
    StreamEvent inner = handle < start.handle ? start : this;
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
    boolean _ = await(Backoff.FOR_EVER);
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
    if (isClosedItself()) {
      throw closedError();
    }
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("The event is closed. Close it after its last use.");
  }

  private void checkSameDevice(Context other) {
    if (other != context) {
      throw new IllegalArgumentException(
          "The event belongs to another Device. Take streams and events from one.");
    }
  }

  @Override
  protected String description() {
    return "event";
  }

  @Override
  protected void destroy() {
    synchronized (monitor) {
      destroyed = true;
      context.driver.destroyEvent(context.handle, handle);
    }
  }
}
