package dev.warpjar.tck.reference;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Sound versions of two features that the fake lacks, so that there is something to break. */
record AddedFeatures(Driver driver, Map<Long, Integer> priorities)
    implements RowCopies, StreamPriorities {
  private static final int MOST_SEPARATE_ROWS = 1 << 16;

  @Override
  public int greatestPriority(long context) {
    long _ = driver.freeMemoryBytes(context); // It checks the context.
    return -1;
  }

  @Override
  public long createPriorityStream(long context, int priority) {
    long stream = driver.createStream(context);
    priorities.put(stream, Math.clamp(priority, -1, 0));
    return stream;
  }

  @Override
  public void copyRowsToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    eachRow(
        shape,
        (from, to, bytes) ->
            driver.copyToDevice(context, stream, address + to, pinned, offset + from, bytes));
  }

  @Override
  public void copyRowsToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    eachRow(
        shape,
        (from, to, bytes) ->
            driver.copyToHost(context, stream, address + from, pinned, offset + to, bytes));
  }

  @Override
  public void copyRowsOnDevice(
      long context, long stream, long destination, long source, Shape shape) {
    eachRow(
        shape,
        (from, to, bytes) ->
            driver.copyOnDevice(context, stream, destination + to, source + from, bytes));
  }

  private interface RangeCopy {
    void copy(long from, long to, long bytes);
  }

  private static void eachRow(Shape shape, RangeCopy range) {
    long least = Math.min(shape.sourcePitch(), shape.destinationPitch());
    if (shape.sourcePitch() == shape.rowBytes() && shape.destinationPitch() == shape.rowBytes()) {
      range.copy(0, 0, shape.rows() * shape.rowBytes());
    } else if (least < shape.rowBytes() || shape.rows() > MOST_SEPARATE_ROWS) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuMemcpy2DAsync", "");
    } else {
      for (long row = 0; row < shape.rows(); row++) {
        range.copy(row * shape.sourcePitch(), row * shape.destinationPitch(), shape.rowBytes());
      }
    }
  }
}
