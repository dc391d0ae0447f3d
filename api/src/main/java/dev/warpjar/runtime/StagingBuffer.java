package dev.warpjar.runtime;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Pinned memory with a stream of its own, for one copy at a time. The host works on one half while
 * the device works on the other.
 */
final class StagingBuffer implements Resource {
  static final long HALF_BYTES = 2 << 20;

  private final Context context;
  private final WorkQueue queue;
  private final MemorySegment pinned;

  private StagingBuffer(Context context, WorkQueue queue, MemorySegment pinned) {
    this.context = context;
    this.queue = queue;
    this.pinned = pinned;
  }

  static StagingBuffer create(Context context) {
    WorkQueue queue = WorkQueue.create(context, false);
    try {
      MemorySegment pinned =
          LongCalls.get(() -> context.driver.allocatePinned(context.handle, 2 * HALF_BYTES));
      StagingBuffer buffer = new StagingBuffer(context, queue, pinned);
      context.resources.addUnlisted(buffer);
      return buffer;
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  void upload(MemorySegment source, Region destination) {
    for (long offset = 0; offset < destination.bytes(); offset += HALF_BYTES) {
      Region piece = piece(destination, offset);
      MemorySegment.copy(source, offset, pinned, half(offset), piece.bytes());
      queue.awaitUninterruptibly();
      piece.queueUpload(queue, pinned, half(offset));
    }
    queue.awaitUninterruptibly();
  }

  void download(Region source, MemorySegment destination) {
    piece(source, 0).queueDownload(queue, pinned, half(0));
    for (long offset = 0; offset < source.bytes(); offset += HALF_BYTES) {
      queue.awaitUninterruptibly();
      long next = offset + HALF_BYTES;
      if (next < source.bytes()) {
        piece(source, next).queueDownload(queue, pinned, half(next));
      }
      MemorySegment.copy(pinned, half(offset), destination, offset, piece(source, offset).bytes());
    }
  }

  /** Lets the device finish with the memory after a copy has failed half-way. */
  void drain() {
    queue.drain();
  }

  private static Region piece(Region whole, long offset) {
    return whole.slice(offset, Math.min(HALF_BYTES, whole.bytes() - offset));
  }

  private static long half(long offset) {
    return offset & HALF_BYTES;
  }

  @Override
  public List<Fence> retire() {
    return List.of(queue.fenceHere());
  }

  @Override
  public void destroy() {
    context.driver.freePinned(context.handle, pinned);
  }
}
