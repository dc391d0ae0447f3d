package dev.warpjar;

import dev.warpjar.runtime.ArgumentBlock;
import dev.warpjar.runtime.WorkQueue;

/**
 * A queue of work that runs in order. Work on different streams, the default one included, is
 * ordered only by events.
 */
public final class DeviceStream implements AutoCloseable {
  final WorkQueue queue;
  final BindingV1.Call call;

  private final Device device;

  DeviceStream(Device device, WorkQueue queue) {
    this.device = device;
    this.queue = queue;
    this.call = new BindingV1.Call(new ArgumentBlock(queue));
  }

  /** Returns the device that owns this stream. */
  public Device device() {
    return device;
  }

  /** Returns a new event, for the caller to close, that stands for the work queued so far. */
  public DeviceEvent record() {
    DeviceEvent event = device.newEvent();
    try {
      record(event);
      return event;
    } catch (RuntimeException e) {
      event.close();
      throw e;
    }
  }

  /**
   * Makes an event stand for the work queued so far, in place of what it stood for.
   *
   * @throws IllegalArgumentException if the event is another device's
   */
  public void record(DeviceEvent event) {
    event.milestone.recordOn(queue);
  }

  /**
   * Holds this stream's later work until the work that the event now stands for has ended. The
   * calling thread does not wait.
   *
   * @throws IllegalArgumentException if the event is another device's
   */
  public void waitFor(DeviceEvent event) {
    event.milestone.holdBack(queue);
  }

  /** Waits until the work queued so far has ended. */
  public void synchronize() {
    queue.synchronize();
  }

  /** Tells whether all queued work has ended, without waiting. */
  public boolean isIdle() {
    return queue.isIdle();
  }

  /**
   * Refuses more work. What is queued still runs, and this does not wait for it. On the default
   * stream it does nothing, since that one closes with its device.
   */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public void close() {
    if (this != device.defaultStream()) {
      queue.close();
    }
  }
}
