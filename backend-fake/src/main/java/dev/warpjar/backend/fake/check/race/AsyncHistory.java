package dev.warpjar.backend.fake.check.race;

import java.util.function.LongConsumer;

/**
 * The accesses of {@link Agent}s to one page, which no barrier ends. Each cell has its last write
 * and two reads.
 */
final class AsyncHistory {
  private static final int LARGEST_CELL_SHIFT = 4;

  private final LongConsumer onGrowth;
  private int shift = LARGEST_CELL_SHIFT;
  private Records writes;
  private Records oldReads;
  private Records newReads;

  AsyncHistory(int pageBytes, LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
    int cells = Math.ceilDiv(pageBytes, 1 << shift);
    writes = new Records(cells);
    oldReads = new Records(cells);
    newReads = new Records(cells);
    onGrowth.accept(heapBytes());
  }

  private long heapBytes() {
    return 3L * Records.BYTES_PER_CELL * writes.stamps.length;
  }

  /** Visits the writes to a range, and its reads if asked. */
  void visit(int offset, int length, long floor, boolean withReads, AccessVisitor visitor) {
    writes.visit(offset, length, shift, floor, true, visitor);
    if (withReads) {
      oldReads.visit(offset, length, shift, floor, false, visitor);
      newReads.visit(offset, length, shift, floor, false, visitor);
    }
  }

  /** Remembers an access. A write has been checked against the reads, so they can go. */
  void add(int offset, int length, long floor, long stamp, int site, boolean isWrite) {
    fitCellsTo(offset | length);
    for (int cell = offset >> shift; cell << shift < offset + length; cell++) {
      if (isWrite) {
        writes.set(cell, stamp, site);
        oldReads.stamps[cell] = newReads.stamps[cell] = 0;
      } else {
        long kept = oldReads.stamps[cell];
        (kept < floor || BlockClocks.isSameThread(kept, stamp) ? oldReads : newReads)
            .set(cell, stamp, site);
      }
    }
  }

  private void fitCellsTo(int bytes) {
    int finer = shift - Integer.numberOfTrailingZeros(bytes);
    if (finer > 0) {
      onGrowth.accept((heapBytes() << finer) - heapBytes());
      shift -= finer;
      writes = writes.split(finer);
      oldReads = oldReads.split(finer);
      newReads = newReads.split(finer);
    }
  }
}
