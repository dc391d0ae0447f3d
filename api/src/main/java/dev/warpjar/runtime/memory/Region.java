package dev.warpjar.runtime.memory;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.WorkQueue;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A range of memory that the device can use: an array's, a module's, imported or pinned. */
public final class Region {
  public final TrackedResource owner;

  private final long address;
  private final long bytes;

  public Region(TrackedResource owner, long address, long bytes) {
    this.owner = owner;
    this.address = address;
    this.bytes = bytes;
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  /** Returns a part whose bounds the caller has checked. */
  public Region slice(long offset, long length) {
    return new Region(owner, address + offset, length);
  }

  /** Returns the memory as the host sees it, if it is pinned. */
  public @Nullable MemorySegment onHost() {
    return owner instanceof PinnedBlock pinned ? pinned.segmentAt(address, bytes) : null;
  }

  public void checkUsable() {
    owner.context.checkUsable();
    if (owner.isClosedItself()) {
      throw closedError();
    }
  }

  public static IllegalStateException closedError() {
    return new IllegalStateException("The array is closed. Close it after its last use.");
  }

  /** Returns the address, once another library's streams may use it. */
  public long export() {
    checkUsable();
    owner.export();
    return address;
  }

  /** Notes that the operation begun on a stream uses this memory. */
  public void useOn(WorkQueue queue) {
    if (queue.context != owner.context) {
      throw new IllegalArgumentException(
          "The array and the stream belong to different Devices. Take both from one.");
    }
    noteIn(queue.capture());
    if (!owner.tryUseOn(queue)) {
      throw closedError();
    }
  }

  /** Tells a recording, if there is one, that its graph uses this range. */
  public void noteIn(@Nullable Capture capture) {
    if (capture != null) {
      capture.noteRange(owner, address, bytes);
    }
  }

  /** Lists the arrays that pointers which the host has stored here lead to, however far. */
  public List<Region> reachable() {
    Links links = owner.links;
    return links == null ? List.of() : links.all.reachableFrom(this);
  }

  public void fill(WorkQueue queue, long bits, int elementBytes) {
    Context context = queue.context;
    queue.begin();
    try {
      useOn(queue);
      if (bytes > 0) {
        long count = bytes / elementBytes;
        Timing timing = queue.startTiming(false);
        context.driver.fill(context.handle, queue.target(), address, bits, elementBytes, count);
        Timing.end(timing, Timing.FILL, bytes);
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }
}
