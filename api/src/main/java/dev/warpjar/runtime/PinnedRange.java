package dev.warpjar.runtime;

import dev.warpjar.model.DeviceOutOfMemoryException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A range of page-locked host memory, which the device can copy to and from by itself. */
public final class PinnedRange {
  private final Block block;
  private final long offset;
  private final long bytes;

  private static final class Block extends Resource {
    final MemorySegment segment;
    final boolean listed;

    Block(Context context, MemorySegment segment, boolean listed) {
      super(context);
      this.segment = segment;
      this.listed = listed;
    }

    @Override
    @Nullable String description() {
      return listed ? "pinned buffer of " + segment.byteSize() + " bytes" : null;
    }

    @Override
    void destroy() {
      try {
        LongCalls.run(() -> context.driver.freePinned(context.handle, segment));
      } catch (IllegalStateException e) {
        // Freeing it under the native call, such as a channel's read, would corrupt memory.
        Log.warn("A pinned buffer stays allocated, since a native call used it as it was closed.");
      }
    }
  }

  private PinnedRange(Block block, long offset, long bytes) {
    this.block = block;
    this.offset = offset;
    this.bytes = bytes;
  }

  public static PinnedRange allocate(Context context, long bytes, boolean listed) {
    context.resources.collectSome();
    try {
      return context.call(
          () -> {
            MemorySegment segment =
                LongCalls.get(
                    () -> context.driver.allocatePinned(context.handle, Math.max(1, bytes)));
            return new PinnedRange(
                context.resources.add(new Block(context, segment, listed)), 0, bytes);
          });
    } catch (DeviceOutOfMemoryException e) {
      throw new DeviceOutOfMemoryException(
          "Cannot pin " + bytes + " bytes of host memory. Close other pinned buffers, or pin less.",
          e);
    }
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
  MemorySegment whole() {
    return block.segment;
  }

  long offset() {
    return offset;
  }

  /** Notes that the operation begun on a stream uses this memory. */
  void useOn(WorkQueue queue) {
    if (queue.context != block.context) {
      throw new IllegalArgumentException(
          "The pinned buffer and the stream belong to different Devices. Take both from one.");
    }
    if (!queue.tryUse(block.usage)) {
      throw closedError();
    }
  }

  public void awaitUses() {
    checkUsable();
    Recording.checkNotRecorded(block);
    block.usage.unfinished().forEach(Fence::await);
  }

  public boolean isClosed() {
    return block.usage.isRetired() || block.context.isClosed();
  }

  private void checkUsable() {
    block.context.checkUsable();
    if (block.usage.isRetired()) {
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
