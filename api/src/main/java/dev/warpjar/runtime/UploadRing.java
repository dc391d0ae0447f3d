package dev.warpjar.runtime;

import dev.warpjar.runtime.Copies.Direction;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Small uploads, which cost less to queue than to wait for. The host fills one half of a pinned
 * buffer while the device drains the other.
 *
 * <p>While no kernel or library has had an array's address, every use of it passes through Warpjar.
 * Then an upload returns once the caller's memory has been read, and leaves the wait to the next
 * use.
 */
final class UploadRing {
  /** Small enough to stay in a core's cache beside the source. */
  private static final long HALF_BYTES = 256 << 10;

  private static final long ALIGNMENT = 256;

  private final WorkQueue queue;
  private final PinnedRange pinned;
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock.
  private long halfStart;
  private long filled;
  private @Nullable Fence otherHalfDrained;

  private UploadRing(WorkQueue queue, PinnedRange pinned) {
    this.queue = queue;
    this.pinned = pinned;
  }

  static UploadRing create(Context context) {
    WorkQueue queue = WorkQueue.internal(context);
    try {
      return new UploadRing(queue, PinnedRange.allocate(context, 2 * HALF_BYTES, false));
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  /** Waits for the region's other work, then uploads. Returns false if another thread is here. */
  boolean tryUpload(MemorySegment source, Region destination) {
    destination.awaitUsesApartFrom(queue);
    if (!lock.tryLock()) {
      return false;
    }
    try {
      Events.Span span = Events.beginCopy();
      queue.context.run(() -> queuePieces(source, destination));
      Events.endCopy(span, queue.context, Direction.TO_DEVICE, destination.bytes());
    } finally {
      lock.unlock();
    }
    if (destination.isReachableUnseen()) {
      destination.usage().awaitPreparation();
    }
    return true;
  }

  private void queuePieces(MemorySegment source, Region destination) {
    for (long at = 0; at < destination.bytes(); at += HALF_BYTES) {
      long bytes = Math.min(HALF_BYTES, destination.bytes() - at);
      PinnedRange room = take(bytes);
      MemorySegment.copy(source, at, room.whole(), room.offset(), bytes);
      Copies.withHost(queue, Direction.TO_DEVICE, destination.slice(at, bytes), room, null);
      destination.usage().prepareUntil(new Fence(queue, queue.position()));
    }
  }

  private PinnedRange take(long bytes) {
    if (bytes > HALF_BYTES - filled) {
      if (otherHalfDrained != null) {
        queue.awaitUninterruptibly(otherHalfDrained.position());
      }
      otherHalfDrained = queue.fenceHere();
      halfStart = HALF_BYTES - halfStart;
      filled = 0;
    }
    PinnedRange room = pinned.slice(halfStart + filled, bytes);
    filled += Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    return room;
  }
}
