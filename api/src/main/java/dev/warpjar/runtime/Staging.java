package dev.warpjar.runtime;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.Copies.Direction;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Blocking copies to and from a device, through a bounded, lazily made set of pinned buffers. The
 * driver never sees the caller's memory, which may move, or be closed as soon as the call returns.
 * One core cannot copy as fast as the bus can, so a large copy takes several.
 */
public final class Staging {
  private static final int MAX_BUFFERS = 8;
  private static final long LARGEST_FOR_ONE_THREAD = 2 << 20;
  private static final long SMALLEST_SHARE = 512 << 10;

  /** The driver takes one call at a time, so smaller pieces leave the threads queueing for it. */
  private static final long SMALLEST_PIECE = 256 << 10;

  private static final int RELAY_BYTES = 16 << 20;
  private static final int MAX_THREADS =
      Math.min(MAX_BUFFERS, Runtime.getRuntime().availableProcessors());

  private final Context context;
  private final Semaphore permits = new Semaphore(MAX_BUFFERS);
  private final Deque<StagingBuffer> idle = new ConcurrentLinkedDeque<>();
  private volatile @Nullable UploadRing ring;

  public Staging(Context context) {
    this.context = context;
  }

  /** Waits for the region's queued work, then overwrites it. See {@link Copies} for the shape. */
  public void upload(MemorySegment source, Region destination, @Nullable Shape shape) {
    boolean small =
        shape == null && destination.bytes() > 0 && destination.bytes() <= LARGEST_FOR_ONE_THREAD;
    if (!small || !ring().tryUpload(source, destination)) {
      copy(Direction.TO_DEVICE, destination, source, shape);
    }
  }

  private UploadRing ring() {
    UploadRing made = ring;
    return made != null ? made : createRing();
  }

  private synchronized UploadRing createRing() {
    UploadRing made = ring;
    if (made == null) {
      made = UploadRing.create(context);
      ring = made;
    }
    return made;
  }

  /** Waits for the region's queued work, then reads it. */
  public void download(Region source, MemorySegment destination, @Nullable Shape shape) {
    if (destination.isReadOnly()) {
      throw new IllegalArgumentException("The destination is read-only. Pass a writable segment.");
    }
    copy(Direction.TO_HOST, source, destination, shape);
  }

  private void copy(Direction direction, Region region, MemorySegment host, @Nullable Shape shape) {
    // Waiting first means that no buffer is held for as long as a kernel runs.
    region.awaitUses();
    if (region.bytes() == 0) {
      return;
    }
    long bytes = Copies.bytes(region, shape);
    Events.Span span = Events.beginCopy();
    boolean shared = bytes > LARGEST_FOR_ONE_THREAD && Crew.canShare(host);
    int threads = shared ? Math.clamp(bytes / SMALLEST_SHARE, 1, MAX_THREADS) : 1;
    long pieceBytes =
        bytes <= LARGEST_FOR_ONE_THREAD ? SMALLEST_PIECE : pieceBytes(direction, bytes / threads);
    Transfer transfer = new Transfer(direction, region, host, shape, pieceBytes);
    int helpers = threads - 1;
    withBuffer(
        buffer ->
            Crew.run(
                helpers,
                healthy -> buffer.work(transfer, healthy),
                healthy -> help(transfer, healthy)));
    Events.endCopy(span, context, direction, bytes);
  }

  /** An upload that is too small to bypass the caches is quickest in pieces that stay in them. */
  private static long pieceBytes(Direction direction, long share) {
    if (share >= 2 * StagingBuffer.HALF_BYTES) {
      return StagingBuffer.HALF_BYTES;
    }
    return direction == Direction.TO_DEVICE
        ? Math.max(SMALLEST_PIECE, Long.highestOneBit(share / 4))
        : Math.max(SMALLEST_SHARE, Long.highestOneBit(share / 2));
  }

  /** Waits for the work on a region of another device and on one of this, then copies. */
  public void copyFromPeer(Staging peer, Region source, Region destination) {
    source.awaitUses();
    destination.awaitUses();
    Optional<PeerCopies> direct = context.driver.feature(PeerCopies.class);
    if (direct.isEmpty() || !sharesHandlesWith(peer) || source.bytes() == 0) {
      relay(peer, source, destination);
      return;
    }
    Events.Span span = Events.beginCopy();
    if (!source.usage().tryHold()) {
      throw Region.closedError();
    }
    try {
      peer.context.run(
          () ->
              withBuffer(buffer -> copyDirectly(direct.get(), buffer.queue, source, destination)));
    } finally {
      source.usage().release();
    }
    Events.endCopy(span, context, Direction.BETWEEN_DEVICES, source.bytes());
  }

  /** Each probe may make a new driver, but those with native handles all stand for NVIDIA's. */
  private boolean sharesHandlesWith(Staging peer) {
    return context.driver.equals(peer.context.driver)
        || (context.driver.hasNativeHandles() && peer.context.driver.hasNativeHandles());
  }

  private void copyDirectly(PeerCopies copies, WorkQueue queue, Region source, Region destination) {
    queue.submit(
        stream -> {
          destination.useOn(queue);
          copies.copyFromPeer(
              context.handle,
              stream,
              destination.address(),
              source.context().handle,
              source.address(),
              source.bytes());
        });
    queue.awaitUninterruptibly();
  }

  private void relay(Staging peer, Region source, Region destination) {
    MemorySegment room =
        MemorySegment.ofArray(new byte[(int) Math.min(RELAY_BYTES, source.bytes())]);
    for (long at = 0; at < source.bytes(); at += RELAY_BYTES) {
      MemorySegment part = room.asSlice(0, Math.min(RELAY_BYTES, source.bytes() - at));
      peer.download(source.slice(at, part.byteSize()), part, null);
      upload(part, destination.slice(at, part.byteSize()), null);
    }
  }

  private void withBuffer(Consumer<StagingBuffer> work) {
    permits.acquireUninterruptibly();
    try {
      context.run(() -> use(take(), work));
    } finally {
      permits.release();
    }
  }

  /** Joins a transfer while a buffer is spare, since its caller manages without. */
  private void help(Transfer transfer, BooleanSupplier healthy) {
    if (permits.hasQueuedThreads() || !permits.tryAcquire()) {
      return;
    }
    try {
      StagingBuffer buffer;
      try {
        buffer = take();
      } catch (DeviceOutOfMemoryException e) {
        return;
      }
      use(
          buffer,
          own -> own.work(transfer, () -> healthy.getAsBoolean() && !permits.hasQueuedThreads()));
    } finally {
      permits.release();
    }
  }

  private StagingBuffer take() {
    StagingBuffer buffer = idle.poll();
    return buffer != null ? buffer : StagingBuffer.create(context);
  }

  private void use(StagingBuffer buffer, Consumer<StagingBuffer> work) {
    try {
      work.accept(buffer);
    } catch (RuntimeException | Error e) {
      buffer.queue.drain(); // The device must be done with the buffer before its next user has it.
      throw e;
    } finally {
      idle.push(buffer);
    }
  }
}
