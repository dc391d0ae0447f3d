package dev.warpjar;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.WorkQueue;
import org.jspecify.annotations.Nullable;

/**
 * A stream that is lent to another CUDA library, from {@link DeviceStream#lend} to {@link #close},
 * on one thread. What the library queues meanwhile counts as one of the stream's operations: waits
 * cover it, graphs record it, and its arrays stay until it has ended.
 *
 * <p>Other threads' calls on the stream wait for the loan, so keep it short, and close no array
 * that other streams use during it. Waiting for this stream there is an {@link
 * IllegalStateException}.
 */
public final class StreamLoan implements AutoCloseable {
  private final WorkQueue queue;
  private long ticket;
  private String name = "";
  private @Nullable Timing timing;

  StreamLoan(WorkQueue queue) {
    this.queue = queue;
  }

  StreamLoan open(long newTicket, String newName) {
    name = newName;
    timing = null;
    ticket = newTicket;
    return this;
  }

  boolean isOpen() {
    return queue.isLentHere(ticket);
  }

  /**
   * Returns an array's {@code CUdeviceptr}, for the work that this loan queues.
   *
   * @throws IllegalArgumentException if the array is another device's
   */
  public long address(DeviceArray array) {
    checkOpen();
    Region region = array.view.openRegion();
    long address = region.export();
    region.useOn(queue);
    return address;
  }

  /** Returns the {@code CUstream} to queue on. It is a different one while a graph is recorded. */
  public long streamHandle() {
    checkOpen();
    if (timing == null) {
      try {
        timing = queue.startTiming(true);
      } catch (DriverException e) {
        throw queue.context.explain(e);
      }
    }
    return queue.target();
  }

  /** Returns the {@code CUcontext}, the device's primary one. Warpjar does not leave it current. */
  public long contextHandle() {
    checkOpen();
    return queue.context.handle;
  }

  /** Tells whether the work is recorded in a graph instead of run. */
  public boolean isRecording() {
    checkOpen();
    return queue.mode() == WorkQueue.Mode.RECORDING;
  }

  private void checkOpen() {
    if (!isOpen()) {
      throw new IllegalStateException("The loan has ended, or is another thread's. Lend again.");
    }
  }

  /** Gives the stream back, and does nothing the second time. Do not keep a closed loan. */
  @Override
  public void close() {
    Timing timed = timing;
    if (timed != null && isOpen()) {
      timing = null;
      queue.context.quietly(() -> Timing.end(timed, name, 0));
    }
    queue.endLoan(ticket);
  }
}
