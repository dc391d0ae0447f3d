package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Events.Direction;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every copy that is done with the caller's memory when it returns. The driver never sees that
 * memory, which may move or be closed. See {@link QueuedCopies} for the shapes.
 */
public final class CopyEngine {
  private static final int RELAY_BYTES = 16 << 20;

  private static final MemorySegment ZEROS =
      MemorySegment.ofArray(new byte[(int) SmallCopies.LARGEST_BYTES]);

  private final Streams streams;
  private final Context context;
  private final SmallCopies small;
  private final LargeCopies large;

  public CopyEngine(Streams streams) {
    this.streams = streams;
    this.context = streams.context;
    this.small = new SmallCopies(streams);
    this.large = new LargeCopies(streams);
  }

  private static boolean isSmall(Region region, @Nullable Shape shape) {
    return shape == null && region.bytes() <= SmallCopies.LARGEST_BYTES;
  }

  /** Gives a new array its content. Any stream may use it on return. */
  public void initialize(MemorySegment source, Region fresh) {
    if (fresh.bytes() > 0) {
      Events.Span span = Events.beginCopy();
      if (!isSmall(fresh, null) || !small.tryDefer(source, fresh)) {
        large.copy(Direction.TO_DEVICE, fresh, source, null);
      }
      Events.endCopy(span, context, Direction.TO_DEVICE, fresh.bytes());
    }
  }

  /** Fills a new array with zeros. Any stream may use it on return. */
  public void zero(Region fresh) {
    if (isSmall(fresh, null)) {
      initialize(ZEROS.asSlice(0, fresh.bytes()), fresh);
    } else {
      large.withLane(
          lane -> {
            fresh.fill(lane.queue, 0, 1);
            lane.awaitQueued();
          });
    }
  }

  /** Sends the uploads that no stream has asked for yet. */
  public void sendStaged() {
    small.sendStaged();
  }

  /** Waits for the region's queued work, then overwrites it. */
  public void upload(MemorySegment source, Region destination, @Nullable Shape shape) {
    checkCopyable(destination);
    destination.owner.awaitUsesApartFrom(null);
    if (destination.bytes() == 0) {
      return;
    }
    Events.Span span = Events.beginCopy();
    MemorySegment mapped = shape == null ? destination.onHost() : null;
    if (mapped != null) {
      mapped.copyFrom(source);
    } else if (!isSmall(destination, shape) || !tryUploadSmall(source, destination)) {
      destination.owner.awaitPendingWrite();
      large.copy(Direction.TO_DEVICE, destination, source, shape);
    }
    Events.endCopy(span, context, Direction.TO_DEVICE, QueuedCopies.bytes(destination, shape));
  }

  private boolean tryUploadSmall(MemorySegment source, Region destination) {
    if (!destination.owner.tryHold()) {
      throw Region.closedError();
    }
    try {
      return small.tryUpload(source, destination);
    } finally {
      destination.owner.release();
    }
  }

  /** Reads the region behind its queued work. */
  public void download(Region source, MemorySegment destination, @Nullable Shape shape) {
    if (destination.isReadOnly()) {
      throw new IllegalArgumentException("The destination is read-only. Pass a writable segment.");
    }
    var _ = download(source, () -> destination, shape);
  }

  /** As above, into memory that is made while the device works. Returns that. */
  public MemorySegment download(
      Region source, Supplier<MemorySegment> destination, @Nullable Shape shape) {
    checkCopyable(source);
    if (source.bytes() == 0) {
      source.owner.awaitUsesApartFrom(null);
      return destination.get();
    }
    Events.Span span = Events.beginCopy();
    MemorySegment mapped = shape == null ? source.onHost() : null;
    MemorySegment host =
        mapped == null && isSmall(source, shape) ? small.tryDownload(source, destination) : null;
    if (host == null) {
      host = destination.get();
      awaitQuiet(source); // First, so that no lane is held for as long as a kernel runs.
      if (mapped != null) {
        host.copyFrom(mapped);
      } else {
        large.copy(Direction.TO_HOST, source, host, shape);
      }
    }
    Events.endCopy(span, context, Direction.TO_HOST, QueuedCopies.bytes(source, shape));
    return host;
  }

  /** A recording must not use memory whose blocking copy, before or after, it would not repeat. */
  private void checkCopyable(Region region) {
    region.checkUsable();
    Capture capture = streams.ownCapture();
    if (capture != null) {
      region.owner.checkNotRecorded();
      capture.noteBlockingCopy(region.owner);
    }
  }

  private static void awaitQuiet(Region region) {
    region.owner.awaitUsesApartFrom(null);
    region.owner.awaitPendingWrite();
  }

  private void awaitUses(Region region) {
    checkCopyable(region);
    awaitQuiet(region);
  }

  /** Waits for the work on a region of another device and on one of this, then copies. */
  public void copyFromPeer(CopyEngine peer, Region source, Region destination) {
    peer.awaitUses(source);
    awaitUses(destination);
    Optional<PeerCopies> direct = context.driver.feature(PeerCopies.class);
    if (direct.isEmpty() || !sharesHandlesWith(peer) || source.bytes() == 0) {
      relay(peer, source, destination);
      return;
    }
    Events.Span span = Events.beginCopy();
    if (!source.owner.tryHold()) {
      throw Region.closedError();
    }
    try {
      peer.context.run(
          () -> large.withLane(lane -> copyDirectly(direct.get(), lane, source, destination)));
    } finally {
      source.owner.release();
    }
    Events.endCopy(span, context, Direction.BETWEEN_DEVICES, source.bytes());
  }

  /** Each probe may make a new driver, but those with native handles all stand for NVIDIA's. */
  private boolean sharesHandlesWith(CopyEngine peer) {
    return context.driver.equals(peer.context.driver)
        || (context.driver.hasNativeHandles() && peer.context.driver.hasNativeHandles());
  }

  private void copyDirectly(PeerCopies copies, Lane lane, Region source, Region destination) {
    lane.queue.begin();
    try {
      destination.useOn(lane.queue);
      Timing timing = lane.queue.startTiming(false);
      copies.copyFromPeer(
          context.handle,
          lane.queue.target(),
          destination.address(),
          source.owner.context.handle,
          source.address(),
          source.bytes());
      lane.queue.onCopy(timing, Direction.BETWEEN_DEVICES, source.bytes());
    } finally {
      lane.queue.end();
    }
    lane.awaitQueued();
  }

  private void relay(CopyEngine peer, Region source, Region destination) {
    MemorySegment room =
        MemorySegment.ofArray(new byte[(int) Math.min(RELAY_BYTES, source.bytes())]);
    for (long at = 0; at < source.bytes(); at += RELAY_BYTES) {
      MemorySegment part = room.asSlice(0, Math.min(RELAY_BYTES, source.bytes() - at));
      peer.download(source.slice(at, part.byteSize()), part, null);
      upload(part, destination.slice(at, part.byteSize()), null);
    }
  }
}
