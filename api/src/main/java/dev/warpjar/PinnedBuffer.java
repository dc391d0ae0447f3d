package dev.warpjar;

import dev.warpjar.runtime.PinnedRange;
import java.lang.foreign.MemorySegment;

/**
 * Page-locked host memory, the only kind that copies are queued for. Pinning is slow, so keep a
 * buffer and reuse it. While a queued copy uses it, leave its {@link #segment} alone.
 */
public final class PinnedBuffer implements AutoCloseable {
  private final PinnedRange range;
  private final boolean owner;
  private volatile boolean closed;

  PinnedBuffer(PinnedRange range, boolean owner) {
    this.range = range;
    this.owner = owner;
  }

  /** Returns the size in bytes. */
  public long byteSize() {
    return range.bytes();
  }

  /** Returns the memory, for any thread. Once that has been freed, an access to it throws. */
  public MemorySegment segment() {
    return openRange().segment();
  }

  /**
   * Returns a view of some bytes. Closing it closes only the view.
   *
   * @throws IndexOutOfBoundsException if they do not all lie in this buffer
   */
  public PinnedBuffer slice(long byteOffset, long byteSize) {
    if (byteOffset < 0 || byteSize < 0 || byteSize > byteSize() - byteOffset) {
      throw new IndexOutOfBoundsException(
          "A slice of %d bytes from %d does not fit a buffer of %d. Give a size, not an end."
              .formatted(byteSize, byteOffset, byteSize()));
    }
    return new PinnedBuffer(openRange().slice(byteOffset, byteSize), false);
  }

  /** Waits for the queued copies that use any part of the memory that this was sliced from. */
  public void synchronize() {
    openRange().awaitUses();
  }

  /** Tells whether this buffer, the one that it views, or its device has been closed. */
  public boolean isClosed() {
    return closed || range.isClosed();
  }

  PinnedRange openRange() {
    if (closed) {
      throw PinnedRange.closedError();
    }
    return range;
  }

  /** Closes the buffer without waiting. Its memory is freed behind the copies that use it. */
  @Override
  public void close() {
    closed = true;
    if (owner) {
      range.close();
    }
  }

  @Override
  public String toString() {
    return "pinned buffer of " + byteSize() + " bytes";
  }
}
