package dev.warpjar;

import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.stream.StreamEvent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A point in a stream, set by {@link DeviceStream#record}. One that was never recorded counts as
 * done.
 */
public final class DeviceEvent implements AutoCloseable {
  final StreamEvent point;

  DeviceEvent(StreamEvent point) {
    this.point = point;
  }

  /** Tells whether the work before this point has ended, without waiting. */
  public boolean isDone() {
    return point.isDone();
  }

  /** Waits until the work before this point has ended. */
  public void synchronize() {
    boolean _ = point.await(Backoff.FOR_EVER);
  }

  /** As {@link #synchronize()}. Returns false if the time runs out first; the work goes on. */
  public boolean synchronize(Duration timeout) {
    return point.await(Deadline.nanos(timeout));
  }

  /**
   * As {@link DeviceStream#whenDone}, for the work before this point. It outlasts the event's
   * closing, and follows the event if that is recorded again.
   */
  public CompletableFuture<Void> whenDone() {
    return point.whenDone();
  }

  /**
   * Waits for both events, and returns the device's time from the other to this one.
   *
   * @throws IllegalStateException unless both came from {@link Device#newTimedEvent} and were
   *     recorded
   */
  public Duration timeSince(DeviceEvent start) {
    return point.timeSince(start.point);
  }

  /** Closes the event. A stream that was told to wait for it still does. */
  @Override
  public void close() {
    point.close();
  }
}
