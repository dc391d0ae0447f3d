package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import java.lang.foreign.MemorySegment;

/** A range of page-locked host memory, which the device can copy to and from by itself. */
public final class PinnedRange {
  private final PinnedBlock block;
  private final long offset;
  private final long bytes;

  private PinnedRange(PinnedBlock block, long offset, long bytes) {
    this.block = block;
    this.offset = offset;
    this.bytes = bytes;
  }

  /**
   * Pins new memory.
   *
   * @param listed whether leaving it to the device is a leak
   */
  public static PinnedRange allocate(Streams streams, long bytes, boolean listed) {
    return new PinnedRange(PinnedBlock.allocate(streams, bytes, listed), 0, bytes);
  }

  public long bytes() {
    return bytes;
  }

  /** Returns a part whose bounds the caller has checked. */
  public PinnedRange slice(long from, long length) {
    return new PinnedRange(block, offset + from, length);
  }

  public MemorySegment segment() {
    checkUsable();
    return block.segment.asSlice(offset, bytes);
  }

  /** Returns the segment that the driver made, in which this range starts at {@link #offset}. */
  public MemorySegment whole() {
    return block.segment;
  }

  public long offset() {
    return offset;
  }

  /** Notes that the operation begun on a stream uses this memory. */
  public void useOn(WorkQueue queue) {
    if (queue.context != block.context) {
      throw new IllegalArgumentException(
          "The pinned buffer and the stream belong to different Devices. Take both from one.");
    }
    if (!block.tryUseOn(queue)) {
      throw closedError();
    }
  }

  public void awaitUses() {
    checkUsable();
    block.checkNotRecorded();
    block.awaitUsesApartFrom(null);
  }

  /** Returns the same memory as the device sees it. */
  public Region mapped() {
    checkUsable();
    return new Region(block, block.deviceAddress() + offset, bytes);
  }

  public boolean isClosed() {
    return block.isClosed();
  }

  private void checkUsable() {
    block.context.checkUsable();
    if (block.isClosedItself()) {
      throw closedError();
    }
  }

  public static IllegalStateException closedError() {
    return new IllegalStateException("The pinned buffer is closed. Close it after its last use.");
  }

  /** Closes the whole allocation. */
  public void close() {
    block.close();
  }
}
