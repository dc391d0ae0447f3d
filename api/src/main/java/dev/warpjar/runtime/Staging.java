package dev.warpjar.runtime;

import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Blocking copies between the device and a caller's memory, through a bounded, lazily made set of
 * pinned buffers. The driver never sees the caller's memory, which may move, or be closed as soon
 * as the call returns.
 */
public final class Staging {
  private static final int MAX_BUFFERS = 8;

  private final Context context;
  private final Semaphore permits = new Semaphore(MAX_BUFFERS);
  private final Deque<StagingBuffer> idle = new ConcurrentLinkedDeque<>();

  public Staging(Context context) {
    this.context = context;
  }

  /** Waits for the region's queued work, then overwrites it with a segment of its size. */
  public void upload(MemorySegment source, Region destination) {
    copy(destination, buffer -> buffer.upload(source, destination));
  }

  /** Waits for the region's queued work, then reads it into a segment of its size. */
  public void download(Region source, MemorySegment destination) {
    copy(source, buffer -> buffer.download(source, destination));
  }

  private void copy(Region region, Consumer<StagingBuffer> transfer) {
    // Waiting first means that no buffer is held for as long as a kernel runs.
    region.awaitUses();
    if (region.bytes() == 0) {
      return;
    }
    permits.acquireUninterruptibly();
    try {
      context.run(() -> withBuffer(transfer));
    } finally {
      permits.release();
    }
  }

  private void withBuffer(Consumer<StagingBuffer> transfer) {
    StagingBuffer buffer = idle.poll();
    if (buffer == null) {
      buffer = StagingBuffer.create(context);
    }
    try {
      transfer.accept(buffer);
    } catch (RuntimeException e) {
      buffer.drain();
      throw e;
    } finally {
      idle.push(buffer);
    }
  }
}
