package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
import org.jspecify.annotations.Nullable;

/** A range of device memory, within an allocation, a module or imported memory. */
public final class Region {
  private final Resource owner;
  private final long address;
  private final long bytes;

  Region(Resource owner, long address, long bytes) {
    this.owner = owner;
    this.address = address;
    this.bytes = bytes;
  }

  Context context() {
    return owner.context;
  }

  Usage usage() {
    return owner.usage;
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  public boolean isClosed() {
    return owner.usage.isRetired() || owner.context.isClosed();
  }

  /** Returns a part whose bounds the caller has checked. */
  public Region slice(long offset, long length) {
    return new Region(owner, address + offset, length);
  }

  public void checkUsable() {
    owner.context.checkUsable();
    if (owner.usage.isRetired()) {
      throw closedError();
    }
  }

  public static IllegalStateException closedError() {
    return new IllegalStateException("The array is closed. Close it after its last use.");
  }

  /** Returns the address, once another library's streams may use it. */
  public long export() {
    checkUsable();
    owner.usage.markExported();
    owner.usage.awaitPreparation();
    return address;
  }

  /** Notes that the operation begun on a stream uses this memory. */
  public void useOn(WorkQueue queue) {
    if (queue.context != owner.context) {
      throw new IllegalArgumentException(
          "The array and the stream belong to different Devices. Take both from one.");
    }
    if (!queue.tryUse(owner.usage)) {
      throw closedError();
    }
  }

  /** Tells whether anything can read this memory without Warpjar's knowing. */
  boolean isReachableUnseen() {
    return !(owner instanceof Allocation) || owner.usage.isExported();
  }

  void awaitUses() {
    awaitUsesApartFrom(null);
  }

  void awaitUsesApartFrom(@Nullable WorkQueue skipped) {
    checkUsable();
    Recording.checkNotRecorded(owner);
    owner.usage.awaitPreparationApartFrom(skipped);
    for (Fence fence : owner.usage.unfinishedApartFrom(skipped)) {
      fence.await();
    }
  }

  public void fill(WorkQueue queue, long bits, int elementBytes) {
    Context context = queue.context;
    queue.begin();
    try {
      useOn(queue);
      if (bytes > 0) {
        long count = bytes / elementBytes;
        context.driver.fill(context.handle, queue.target(), address, bits, elementBytes, count);
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }

  /** Closes all the memory that this is a part of. */
  public void closeOwner() {
    owner.close();
  }
}
