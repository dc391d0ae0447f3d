package dev.warpjar.runtime.copy;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events.Direction;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Blocking copies in pieces, through a bounded, lazily made set of lanes. One core cannot copy as
 * fast as the bus can, so a copy takes several.
 */
final class LargeCopies {
  private static final int MAX_LANES = 8;
  private static final int MAX_THREADS =
      Math.min(MAX_LANES, Runtime.getRuntime().availableProcessors());

  /** The driver takes one call at a time, so smaller pieces leave the threads queueing for it. */
  private static final long SMALLEST_PIECE = 256 << 10;

  private static final long SMALLEST_SHARE = 512 << 10;

  private final Streams streams;
  private final Context context;
  private final Semaphore permits = new Semaphore(MAX_LANES);
  private final Deque<Lane> idle = new ConcurrentLinkedDeque<>();

  LargeCopies(Streams streams) {
    this.streams = streams;
    this.context = streams.context;
  }

  /** Copies to or from memory that no queued work uses, and waits for the arrival. */
  void copy(Direction direction, Region region, MemorySegment host, @Nullable Shape shape) {
    long bytes = QueuedCopies.bytes(region, shape);
    int threads = CopyThreads.canShare(host) ? threadsFor(bytes) : 1;
    long pieceBytes = pieceBytes(direction, bytes / threads);
    Transfer transfer = new Transfer(direction, region, host, shape, pieceBytes);
    withLane(
        lane ->
            CopyThreads.run(
                threads - 1,
                healthy -> lane.work(transfer, healthy),
                healthy -> help(transfer, healthy)));
  }

  private static int threadsFor(long bytes) {
    return Math.clamp(bytes / SMALLEST_SHARE, 1, MAX_THREADS);
  }

  /** An upload that is too small to bypass the caches is quickest in pieces that stay in them. */
  private static long pieceBytes(Direction direction, long share) {
    if (share >= 2 * Lane.HALF_BYTES) {
      return Lane.HALF_BYTES;
    }
    return direction == Direction.TO_DEVICE
        ? Math.max(SMALLEST_PIECE, Long.highestOneBit(share / 4))
        : Math.max(SMALLEST_SHARE, Long.highestOneBit(share / 2));
  }

  /** Runs work inside the gate, once a lane is free. */
  void withLane(Consumer<Lane> work) {
    permits.acquireUninterruptibly();
    try {
      context.run(() -> use(take(), work));
    } finally {
      permits.release();
    }
  }

  /** Joins a transfer while a lane is spare, since its caller manages without. */
  private void help(Transfer transfer, BooleanSupplier healthy) {
    if (permits.hasQueuedThreads() || !permits.tryAcquire()) {
      return;
    }
    try {
      Lane lane;
      try {
        lane = take();
      } catch (DeviceOutOfMemoryException e) {
        return;
      }
      use(
          lane,
          own -> own.work(transfer, () -> healthy.getAsBoolean() && !permits.hasQueuedThreads()));
    } finally {
      permits.release();
    }
  }

  private Lane take() {
    Lane lane = idle.poll();
    return lane != null ? lane : Lane.create(streams);
  }

  private void use(Lane lane, Consumer<Lane> work) {
    try {
      work.accept(lane);
    } catch (RuntimeException | Error e) {
      lane.queue.drain(); // The device must be done with the lane before its next user has it.
      throw e;
    } finally {
      idle.push(lane);
    }
  }
}
