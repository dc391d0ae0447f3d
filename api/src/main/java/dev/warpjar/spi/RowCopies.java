package dev.warpjar.spi;

import java.lang.foreign.MemorySegment;

/**
 * The optional feature of copying evenly spaced rows in one operation: {@code cuMemcpy2DAsync}.
 * Without it Warpjar copies row by row.
 */
public interface RowCopies {
  /**
   * The layout of a copy. A pitch is the distance in bytes from one row's start to the next's: at
   * least {@code rowBytes}, and below 2³¹. There are fewer than 2³¹ rows.
   */
  record Shape(long rows, long rowBytes, long sourcePitch, long destinationPitch) {}

  /** As {@link Driver#copyToDevice}, for rows. */
  void copyRowsToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape);

  /** As {@link Driver#copyToHost}, for rows. */
  void copyRowsToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape);

  /** As {@link Driver#copyOnDevice}, for rows. */
  void copyRowsOnDevice(long context, long stream, long destination, long source, Shape shape);
}
