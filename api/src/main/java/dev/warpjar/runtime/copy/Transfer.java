package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.context.Events.Direction;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One blocking copy, cut into pieces that fit a lane. Threads take them in turn. */
final class Transfer {
  private final boolean up;
  private final Region device;
  private final MemorySegment host;
  private final long rows;
  private final long rowBytes;
  private final long devicePitch;
  private final long hostPitch;
  private final long pieceBytes;
  private final AtomicLong next = new AtomicLong();

  /** Whole rows, or a part of one. In a lane they lie without gaps. */
  record Piece(long deviceOffset, long hostOffset, long rows, long rowBytes) {}

  Transfer(
      Direction direction,
      Region device,
      MemorySegment host,
      @Nullable Shape shape,
      long pieceBytes) {
    this.up = direction == Direction.TO_DEVICE;
    this.device = device;
    this.host = host;
    this.rows = shape == null ? 1 : shape.rows();
    this.rowBytes = shape == null ? device.bytes() : shape.rowBytes();
    this.devicePitch = shape == null ? 0 : up ? shape.destinationPitch() : shape.sourcePitch();
    this.hostPitch = shape == null ? 0 : up ? shape.sourcePitch() : shape.destinationPitch();
    this.pieceBytes = pieceBytes;
  }

  boolean isUpload() {
    return up;
  }

  /** Returns a piece that no other thread has, or null when none is left. */
  @Nullable Piece claim() {
    long index = next.getAndIncrement();
    if (rowBytes >= pieceBytes) {
      long perRow = Math.ceilDiv(rowBytes, pieceBytes);
      long at = index % perRow * pieceBytes;
      return piece(index / perRow, at, 1, Math.min(pieceBytes, rowBytes - at));
    }
    long perPiece = pieceBytes / rowBytes;
    return piece(index * perPiece, 0, perPiece, rowBytes);
  }

  private @Nullable Piece piece(long row, long at, long mostRows, long bytes) {
    return row >= rows
        ? null
        : new Piece(
            row * devicePitch + at, row * hostPitch + at, Math.min(mostRows, rows - row), bytes);
  }

  /** Copies a piece between the caller's memory and a lane. */
  void copyOnHost(Piece piece, PinnedRange staged) {
    for (long row = 0; row < piece.rows(); row++) {
      long hostAt = piece.hostOffset() + row * hostPitch;
      long stagedAt = staged.offset() + row * piece.rowBytes();
      if (up) {
        MemorySegment.copy(host, hostAt, staged.whole(), stagedAt, piece.rowBytes());
      } else {
        MemorySegment.copy(staged.whole(), stagedAt, host, hostAt, piece.rowBytes());
      }
    }
  }

  /** Queues a piece's copy between a lane and the device. */
  void queue(Piece piece, PinnedRange staged, WorkQueue queue) {
    long packed = piece.rowBytes();
    Shape shape =
        piece.rows() == 1
            ? null
            : new Shape(piece.rows(), packed, up ? packed : devicePitch, up ? devicePitch : packed);
    Region part = device.slice(piece.deviceOffset(), (piece.rows() - 1) * devicePitch + packed);
    QueuedCopies.withHost(queue, up ? Direction.TO_DEVICE : Direction.TO_HOST, part, staged, shape);
  }
}
