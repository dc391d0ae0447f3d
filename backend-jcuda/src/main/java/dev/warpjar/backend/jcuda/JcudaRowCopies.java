package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.common.CudaConstants.MEMORYTYPE_DEVICE;
import static dev.warpjar.backend.common.CudaConstants.MEMORYTYPE_HOST;
import static dev.warpjar.backend.jcuda.Handles.pointer;

import dev.warpjar.spi.RowCopies;
import java.lang.foreign.MemorySegment;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Two-dimensional copies. */
final class JcudaRowCopies implements RowCopies {
  @Override
  public void copyRowsToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    CUDA_MEMCPY2D copy = between(MEMORYTYPE_HOST, MEMORYTYPE_DEVICE, shape);
    copy.srcHost = pointer(pinned.address() + offset);
    copy.dstDevice = pointer(address);
    queue(context, stream, copy);
  }

  @Override
  public void copyRowsToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
    CUDA_MEMCPY2D copy = between(MEMORYTYPE_DEVICE, MEMORYTYPE_HOST, shape);
    copy.srcDevice = pointer(address);
    copy.dstHost = pointer(pinned.address() + offset);
    queue(context, stream, copy);
  }

  @Override
  public void copyRowsOnDevice(
      long context, long stream, long destination, long source, Shape shape) {
    CUDA_MEMCPY2D copy = between(MEMORYTYPE_DEVICE, MEMORYTYPE_DEVICE, shape);
    copy.srcDevice = pointer(source);
    copy.dstDevice = pointer(destination);
    queue(context, stream, copy);
  }

  private static CUDA_MEMCPY2D between(int sourceType, int destinationType, Shape shape) {
    CUDA_MEMCPY2D copy = new CUDA_MEMCPY2D();
    copy.srcMemoryType = sourceType;
    copy.srcPitch = shape.sourcePitch();
    copy.dstMemoryType = destinationType;
    copy.dstPitch = shape.destinationPitch();
    copy.WidthInBytes = shape.rowBytes();
    copy.Height = shape.rows();
    return copy;
  }

  private static void queue(long context, long stream, CUDA_MEMCPY2D copy) {
    CUstream queue = Handles.stream(stream);
    Calls.call(context, "cuMemcpy2DAsync", () -> JCudaDriver.cuMemcpy2DAsync(copy, queue));
  }
}
