package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.copy.Transfer.Piece;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import java.util.function.BooleanSupplier;

/**
 * Pinned memory with a stream of its own, for one thread at a time. The host works on one half
 * while the device works on the other.
 */
final class Lane {
  /** Above 2.5 MiB, HotSpot copies past the caches, which is much faster from several cores. */
  static final long HALF_BYTES = 4 << 20;

  final WorkQueue queue;

  private final PinnedRange[] halves;

  private Lane(WorkQueue queue, PinnedRange pinned) {
    this.queue = queue;
    this.halves =
        new PinnedRange[] {pinned.slice(0, HALF_BYTES), pinned.slice(HALF_BYTES, HALF_BYTES)};
  }

  static Lane create(Streams streams) {
    WorkQueue queue = streams.newInternal();
    try {
      return new Lane(queue, PinnedRange.allocate(streams, 2 * HALF_BYTES, false));
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  /** Waits for the lane's copies, which are short. */
  void awaitQueued() {
    new Fence(queue, queue.position()).awaitUninterruptibly();
  }

  /** Moves pieces while there are some and more are wanted, and waits until they have arrived. */
  void work(Transfer transfer, BooleanSupplier wanted) {
    Piece piece = transfer.claim();
    if (piece != null && !transfer.isUpload()) {
      transfer.queue(piece, halves[0], queue);
    }
    for (int half = 0; piece != null; half ^= 1) {
      Piece next = wanted.getAsBoolean() ? transfer.claim() : null;
      if (transfer.isUpload()) {
        transfer.copyOnHost(piece, halves[half]);
        awaitQueued();
        transfer.queue(piece, halves[half], queue);
      } else {
        awaitQueued();
        if (next != null) {
          transfer.queue(next, halves[half ^ 1], queue);
        }
        transfer.copyOnHost(piece, halves[half]);
      }
      piece = next;
    }
    awaitQueued();
  }
}
