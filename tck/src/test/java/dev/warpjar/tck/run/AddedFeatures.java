package dev.warpjar.tck.run;

import dev.warpjar.spi.Driver;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;

/** Sound versions of two features that the fake lacks, so that there is something to break. */
record AddedFeatures(Driver driver) implements RowCopies, StreamPriorities {
  @Override
  public int greatestPriority(long context) {
    return -1;
  }

  @Override
  public long createPriorityStream(long context, int priority) {
    return driver.createStream(context);
  }

  @Override
  public void copyRowsToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    eachRow(
        shape,
        (from, to) ->
            driver.copyToDevice(
                context, stream, address + to, pinned, offset + from, shape.rowBytes()));
  }

  @Override
  public void copyRowsToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    eachRow(
        shape,
        (from, to) ->
            driver.copyToHost(
                context, stream, address + from, pinned, offset + to, shape.rowBytes()));
  }

  @Override
  public void copyRowsOnDevice(
      long context, long stream, long destination, long source, Shape shape) {
    eachRow(
        shape,
        (from, to) ->
            driver.copyOnDevice(
                context, stream, destination + to, source + from, shape.rowBytes()));
  }

  private static void eachRow(Shape shape, BiConsumer<Long, Long> copy) {
    for (long row = 0; row < shape.rows(); row++) {
      copy.accept(row * shape.sourcePitch(), row * shape.destinationPitch());
    }
  }
}
