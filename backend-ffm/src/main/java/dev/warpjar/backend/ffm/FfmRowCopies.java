package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.common.CudaConstants.MEMORYTYPE_DEVICE;
import static dev.warpjar.backend.common.CudaConstants.MEMORYTYPE_HOST;

import dev.warpjar.spi.RowCopies;
import java.lang.foreign.MemorySegment;

/** Two-dimensional copies. */
record FfmRowCopies(Libcuda cuda) implements RowCopies {
  // The offsets in CUDA_MEMCPY2D, whose two ends have the same layout.
  private static final int SOURCE = 0;
  private static final int DESTINATION = 56;
  private static final int WIDTH_BYTES = 112;
  private static final int HEIGHT = 120;

  private static final int MEMORY_TYPE = 16;
  private static final int HOST_ADDRESS = 24;
  private static final int DEVICE_ADDRESS = 32;
  private static final int PITCH = 48;

  @Override
  public void copyRowsToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    long host = pinned.address() + offset;
    copy(context, stream, MEMORYTYPE_DEVICE, address, MEMORYTYPE_HOST, host, shape);
  }

  @Override
  public void copyRowsToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    long host = pinned.address() + offset;
    copy(context, stream, MEMORYTYPE_HOST, host, MEMORYTYPE_DEVICE, address, shape);
  }

  @Override
  public void copyRowsOnDevice(
      long context, long stream, long destination, long source, Shape shape) {
    copy(context, stream, MEMORYTYPE_DEVICE, destination, MEMORYTYPE_DEVICE, source, shape);
  }

  private void copy(
      long context, long stream, int toType, long to, int fromType, long from, Shape shape) {
    try (Scratch copy = Scratch.zeroed()) {
      describe(copy, SOURCE, fromType, from, shape.sourcePitch());
      describe(copy, DESTINATION, toType, to, shape.destinationPitch());
      copy.putLong(WIDTH_BYTES, shape.rowBytes());
      copy.putLong(HEIGHT, shape.rows());
      cuda.call(context, DriverSymbol.MEMCPY_2D_ASYNC, copy.address(0), stream);
    }
  }

  private static void describe(Scratch copy, int end, int type, long address, long pitch) {
    copy.putInt(end + MEMORY_TYPE, type);
    copy.putLong(end + (type == MEMORYTYPE_HOST ? HOST_ADDRESS : DEVICE_ADDRESS), address);
    copy.putLong(end + PITCH, pitch);
  }
}
