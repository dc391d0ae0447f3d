package dev.warpjar;

import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.runtime.QueueOwner;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.graph.Recording;
import dev.warpjar.runtime.graph.Replay;
import dev.warpjar.runtime.launch.ArgumentBlock;
import dev.warpjar.runtime.stream.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * A queue of work that runs in order. Work on different streams, the default one included, is
 * ordered only by events.
 */
@SuppressWarnings("exports") // The base has no member that a user could reach.
public final class DeviceStream extends QueueOwner implements AutoCloseable {
  /** Loans are reused, so that lending allocates nothing, but not while one may be closed again. */
  private static final int LOANS_IN_TURN = 64;

  final WorkQueue queue;
  final BindingV1.Call call;

  private final Device device;

  // Guarded by the stream's lock.
  private final StreamLoan[] loans = new StreamLoan[LOANS_IN_TURN];
  private int lastLoan;

  DeviceStream(Device device, WorkQueue queue) {
    super(queue);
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
    event.point.recordOn(queue);
  }

  /**
   * Holds this stream's later work until the work that the event now stands for has ended. The
   * calling thread does not wait.
   *
   * @throws IllegalArgumentException if the event is another device's
   */
  public void waitFor(DeviceEvent event) {
    event.point.awaitOn(queue);
  }

  /** Waits until the work queued so far has ended. */
  public void synchronize() {
    boolean _ = queue.synchronize(Backoff.FOR_EVER);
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
   * of arrays that the graph uses, before or after that use, are an {@link IllegalStateException}
   * there. Work that names no stream runs at once, and a warning names the call.
   *
   * @throws UnsupportedOperationException without {@link DeviceFeature#GRAPHS}
   */
  public DeviceGraph recordGraph(Runnable calls) {
    return new DeviceGraph(this, Replay.record(queue, false, true, _ -> calls.run()));
  }

  /**
   * Queues pieces of work that do not depend on each other. Each makes its calls on this stream,
   * follows the stream's earlier work, and precedes its later work. Within {@link #recordGraph}
   * they become branches of the graph, which may run side by side, and may branch again. Elsewhere
   * they run one after the other, so the same code serves both.
   */
  public void branch(Runnable... pieces) {
    Recording.branch(queue, List.of(pieces));
  }

  /**
   * Lends the stream to another CUDA library until the loan is closed, or until the recording that
   * it began in ends. In a loop, this allocates nothing.
   */
  public StreamLoan lend() {
    return lend("(another library)");
  }

  /** As {@link #lend()}, with the name that a {@link Profile} gives the work. */
  public StreamLoan lend(String name) {
    Objects.requireNonNull(name, "name");
    long ticket = queue.lend();
    lastLoan = (lastLoan + 1) % LOANS_IN_TURN;
    if (loans[lastLoan] == null || loans[lastLoan].isOpen()) {
      loans[lastLoan] = new StreamLoan(queue);
    }
    return loans[lastLoan].open(ticket, name);
  }

  /** Tells whether this thread has a loan of this stream open. */
  public boolean isLent() {
    return queue.isLentHere();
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
