package dev.warpjar;

import dev.warpjar.runtime.Milestone;
import java.time.Duration;

/**
 * A point in a stream, set by {@link DeviceStream#record}. One that was never recorded counts as
 * done.
 */
public final class DeviceEvent implements AutoCloseable {
  final Milestone milestone;

  DeviceEvent(Milestone milestone) {
    this.milestone = milestone;
  }

  /** Tells whether the work before this point has ended, without waiting. */
  public boolean isDone() {
    return milestone.isDone();
  }

  /** Waits until the work before this point has ended. */
  public void synchronize() {
    milestone.await();
  }

  /**
   * Waits for both events, and returns the device's time from the other to this one.
   *
   * @throws IllegalStateException unless both came from {@link Device#newTimedEvent} and were
   *     recorded
   */
  public Duration timeSince(DeviceEvent start) {
    return milestone.timeSince(start.milestone);
  }

  /** Closes the event. A stream that was told to wait for it still does. */
  @Override
  public void close() {
    milestone.close();
  }
}
