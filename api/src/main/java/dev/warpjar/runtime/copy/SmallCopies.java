package dev.warpjar.runtime.copy;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Blocking copies that fit a slot. They join the stream that works on the array, so that a request
 * of uploads, a kernel and a download waits once.
 */
final class SmallCopies {
  static final long LARGEST_BYTES = 4 << 20;

  /** A longer upload starts at once, and travels while the caller prepares the next. */
  static final long LARGEST_DEFERRED_BYTES = 32 << 10;

  private final Context context;
  private final LazyQueue uploadsAside;
  private final LazyQueue downloadsAside;
  private final SlotRack[] racks;
  private volatile boolean mayHaveStaged;

  SmallCopies(Streams streams) {
    this.context = streams.context;
    this.uploadsAside = new LazyQueue(streams);
    this.downloadsAside = new LazyQueue(streams);
    this.racks =
        new SlotRack[] {
          new SlotRack(streams, uploadsAside, 4 << 10, 64, 4096),
          new SlotRack(streams, uploadsAside, 32 << 10, 16, 512),
          new SlotRack(streams, uploadsAside, 256 << 10, 4, 128),
          new SlotRack(streams, uploadsAside, 1 << 20, 1, 32),
          new SlotRack(streams, uploadsAside, LARGEST_BYTES, 1, 8)
        };
  }

  private @Nullable Slot tryTake(long bytes) {
    int size = 0;
    while (racks[size].slotBytes < bytes) {
      size++;
    }
    return racks[size].tryTake();
  }

  private @Nullable Upload tryStage(MemorySegment source, Region destination) {
    WorkQueue aside = uploadsAside.get();
    Slot slot = tryTake(destination.bytes());
    if (slot == null) {
      return null;
    }
    try {
      HostCopy.copy(source, 0, slot.memory.whole(), slot.memory.offset(), destination.bytes());
    } catch (RuntimeException e) {
      slot.giveBack();
      throw e;
    }
    Upload upload = new Upload(aside, slot, destination);
    slot.letTo(upload);
    return upload;
  }

  /** Stages the content of an array that nobody has seen yet. Returns false without a slot. */
  boolean tryDefer(MemorySegment source, Region fresh) {
    Upload upload = tryStage(source, fresh);
    if (upload == null) {
      return false;
    }
    fresh.owner.expect(upload);
    if (fresh.bytes() > LARGEST_DEFERRED_BYTES) {
      upload.send();
    } else if (!mayHaveStaged) {
      mayHaveStaged = true;
    }
    return true;
  }

  void sendStaged() {
    if (mayHaveStaged) {
      mayHaveStaged = false;
      for (SlotRack rack : racks) {
        rack.sendStaged();
      }
    }
  }

  /** Overwrites held memory that no queued work uses. Returns false without a slot. */
  boolean tryUpload(MemorySegment source, Region destination) {
    TrackedResource owner = destination.owner;
    WorkQueue aside = uploadsAside.get();
    if (owner.pendingWrite() instanceof Upload earlier && !earlier.wentAside()) {
      earlier.await();
    }
    Upload upload = tryStage(source, destination);
    if (upload == null) {
      return false;
    }
    boolean sent = false;
    try {
      aside.begin();
      try {
        upload.sendUntil(new Fence(aside, aside.position()));
        owner.expect(upload); // Under the lock, so that of two the later one is kept.
        sent = true;
      } catch (DriverException e) {
        throw context.explain(e);
      } finally {
        aside.end();
      }
    } finally {
      if (!sent) {
        var _ = upload.abandon(false);
      }
    }
    if (owner.isReachableUnseen()) {
      upload.await();
    }
    return true;
  }

  /**
   * Reads memory behind its queued work, and asks for the destination while the device is busy.
   * Returns that, or null without a slot.
   */
  @Nullable MemorySegment tryDownload(Region source, Supplier<MemorySegment> destination) {
    WorkQueue users = source.owner.streamToReadOn();
    source.owner.awaitUsesApartFrom(users);
    Slot slot = tryTake(source.bytes());
    if (slot == null) {
      return null;
    }
    Fence copied = null;
    try {
      boolean behindWork = users != null && !users.isKnownIdle();
      copied = users != null && users.tryBeginOwnWork() ? queue(source, slot, users) : null;
      if (copied == null) {
        source.owner.awaitUsesApartFrom(null);
        WorkQueue aside = downloadsAside.get();
        aside.begin();
        copied = queue(source, slot, aside);
        behindWork = false;
      }
      MemorySegment host = destination.get();
      if (behindWork) {
        copied.await();
      } else {
        copied.awaitUninterruptibly();
      }
      HostCopy.copy(slot.memory.whole(), slot.memory.offset(), host, 0, source.bytes());
      return host;
    } finally {
      if (copied == null || copied.isKnownReached()) {
        slot.giveBack();
      } else {
        slot.giveBackAfter(copied);
      }
    }
  }

  /** Makes the operation that has been begun a download, and ends it. */
  private Fence queue(Region source, Slot slot, WorkQueue queue) {
    try {
      source.checkUsable();
      source.useOn(queue);
      PinnedRange room = slot.memory;
      Timing timing = queue.startTiming(false);
      context.driver.copyToHost(
          context.handle,
          queue.target(),
          source.address(),
          room.whole(),
          room.offset(),
          source.bytes());
      queue.onCopy(timing, Events.Direction.TO_HOST, source.bytes());
      return queue.afterOperation();
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }
}
