package dev.warpjar;

import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.runtime.ArgumentBlock;
import dev.warpjar.runtime.Context;
import dev.warpjar.runtime.QueueOwner;
import dev.warpjar.runtime.Replay;
import dev.warpjar.runtime.WorkQueue;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * A queue of work that runs in order. Work on different streams, the default one included, is
 * ordered only by events.
 */
@SuppressWarnings("exports") // The base has no member that a user could reach.
public final class DeviceStream extends QueueOwner implements AutoCloseable {
  final WorkQueue queue;
  final BindingV1.Call call;

  private final Device device;
  private final StreamLoan loan;

  DeviceStream(Device device, WorkQueue queue) {
    super(queue);
    this.device = device;
    this.queue = queue;
    this.call = new BindingV1.Call(new ArgumentBlock(queue));
    this.loan = new StreamLoan(queue, device.context.handle());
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
    boolean _ = queue.synchronize(Context.FOR_EVER);
  }

  /** As {@link #synchronize()}. Returns false if the time runs out first; the work goes on. */
  public boolean synchronize(Duration timeout) {
    return queue.synchronize(Deadline.nanos(timeout));
  }

  /**
   * Returns a future for the work queued so far. It fails with the {@link DeviceFaultException} if
   * the GPU faults. Its dependents run on a virtual thread, and may block or use the device.
   * Cancelling it does not stop the work.
   */
  public CompletableFuture<Void> whenDone() {
    return queue.whenDone();
  }

  /**
   * Records the launches, fills and queued copies that {@code calls} makes on this stream from this
   * thread, without running them. Other threads and other streams work as usual meanwhile. If
   * {@code calls} throws, so does this, and nothing is left of the recording.
   *
   * <p>Arrays that {@code calls} allocates exist once, not once a launch. It may close them, and
   * they then live as long as the graph. Events on this stream, waiting for it, and blocking copies
   * of arrays that the graph uses are an {@link IllegalStateException} there.
   *
   * @throws UnsupportedOperationException without {@link DeviceFeature#GRAPHS}
   */
  public DeviceGraph recordGraph(Runnable calls) {
    return new DeviceGraph(this, Replay.record(queue, false, true, _ -> calls.run()));
  }

  /**
   * Lends the stream to another CUDA library until the loan is closed, or until the recording that
   * it began in ends. This allocates nothing.
   */
  public StreamLoan lend() {
    queue.begin();
    return loan;
  }

  /**
   * Returns the {@code CUstream}, for a library that keeps it, valid until this stream is closed.
   * Waits for this stream then cover that library's work too, but the lifetime of arrays does not.
   */
  public long handle() {
    return queue.export();
  }

  /**
   * Adds an action for when the stream has been closed and its work has ended, or its device
   * closes. The driver's stream and context are still valid then, so another library can free what
   * it kept for them.
   */
  public Registration onDestroy(Runnable action) {
    return new Registration(queue.onDestroy(Objects.requireNonNull(action, "action")));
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
