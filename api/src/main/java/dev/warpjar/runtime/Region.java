package dev.warpjar.runtime;

import java.lang.foreign.MemorySegment;

/** A range of device memory, within an allocation or a module, and what can be done to it. */
public final class Region {
  private final Context context;
  private final Usage usage;
  private final long address;
  private final long bytes;

  Region(Context context, Usage usage, long address, long bytes) {
    this.context = context;
    this.usage = usage;
    this.address = address;
    this.bytes = bytes;
  }

  Context context() {
    return context;
  }

  Usage usage() {
    return usage;
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  public boolean isClosed() {
    return usage.isRetired() || context.isClosed();
  }

  /** Returns a part whose bounds the caller has checked. */
  public Region slice(long offset, long length) {
    return new Region(context, usage, address + offset, length);
  }

  public void checkUsable() {
    context.checkUsable();
    if (usage.isRetired()) {
      throw closedError();
    }
  }

  public static IllegalStateException closedError() {
    return new IllegalStateException("The array is closed. Close it after its last use.");
  }

  /** Notes that the operation begun on a stream uses this memory. */
  void useOn(WorkQueue queue) {
    if (queue.context != context) {
      throw new IllegalArgumentException(
          "The array and the stream belong to different Devices. Take both from one.");
    }
    if (!usage.tryUse(queue)) {
      throw closedError();
    }
  }

  void awaitUses() {
    checkUsable();
    usage.unfinished().forEach(Fence::await);
  }

  public void fill(WorkQueue queue, long bits, int elementBytes) {
    queue.submit(
        stream -> {
          useOn(queue);
          if (bytes > 0) {
            long count = bytes / elementBytes;
            context.driver.fill(context.handle, stream, address, bits, elementBytes, count);
          }
        });
  }

  /** Queues a copy to a region of the same size. */
  public void copyTo(WorkQueue queue, Region destination) {
    queue.submit(
        stream -> {
          useOn(queue);
          destination.useOn(queue);
          if (Math.abs(address - destination.address) < bytes) {
            throw new IllegalArgumentException(
                "The source and the destination overlap. Copy through a third array.");
          }
          if (bytes > 0) {
            context.driver.copyOnDevice(
                context.handle, stream, destination.address, address, bytes);
          }
        });
  }

  void queueUpload(WorkQueue queue, MemorySegment pinned, long pinnedOffset) {
    queue.submit(
        stream -> {
          useOn(queue);
          context.driver.copyToDevice(context.handle, stream, address, pinned, pinnedOffset, bytes);
        });
  }

  void queueDownload(WorkQueue queue, MemorySegment pinned, long pinnedOffset) {
    queue.submit(
        stream -> {
          useOn(queue);
          context.driver.copyToHost(context.handle, stream, address, pinned, pinnedOffset, bytes);
        });
  }
}
