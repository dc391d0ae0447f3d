package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.common.CudaConstants.POINTER_ATTRIBUTE_DEVICE_POINTER;
import static dev.warpjar.backend.common.CudaConstants.STREAM_NON_BLOCKING;
import static dev.warpjar.backend.jcuda.Calls.call;
import static dev.warpjar.backend.jcuda.Handles.pointer;
import static dev.warpjar.backend.jcuda.Handles.stream;

import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.StreamPriorities;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The optional features that are a plain call or two each. */
final class JcudaFeatures
    implements CooperativeLauncher,
        StreamPriorities,
        PeerCopies,
        AddressChecks,
        MappedMemory,
        ContextLimits {
  @Override
  public long limit(long context, DeviceLimit limit) {
    long[] bytes = {0};
    call(context, "cuCtxGetLimit", () -> JCudaDriver.cuCtxGetLimit(bytes, limit.code()));
    return bytes[0];
  }

  @Override
  public void setLimit(long context, DeviceLimit limit, long bytes) {
    call(context, "cuCtxSetLimit", () -> JCudaDriver.cuCtxSetLimit(limit.code(), bytes));
  }

  @Override
  public void launchCooperative(long context, long stream, long function, KernelLaunch launch) {
    HotCall.launch(HotCall.Kind.COOPERATIVE_LAUNCH, context, stream, function, launch);
  }

  @Override
  public int greatestPriority(long context) {
    int[] greatest = {0};
    call(
        context,
        "cuCtxGetStreamPriorityRange",
        () -> JCudaDriver.cuCtxGetStreamPriorityRange(new int[1], greatest));
    return greatest[0];
  }

  @Override
  public long createPriorityStream(long context, int priority) {
    CUstream stream = new CUstream();
    call(
        context,
        "cuStreamCreateWithPriority",
        () -> JCudaDriver.cuStreamCreateWithPriority(stream, STREAM_NON_BLOCKING, priority));
    return Handles.valueOf(stream);
  }

  @Override
  public void copyFromPeer(
      long context, long stream, long destination, long sourceContext, long source, long bytes) {
    CUcontext here = Handles.set(new CUcontext(), context);
    CUcontext there = Handles.set(new CUcontext(), sourceContext);
    call(
        context,
        "cuMemcpyPeerAsync",
        () ->
            JCudaDriver.cuMemcpyPeerAsync(
                pointer(destination), here, pointer(source), there, bytes, stream(stream)));
  }

  @Override
  public long deviceAddress(long context, MemorySegment pinned) {
    CUdeviceptr mapped = new CUdeviceptr();
    call(
        context,
        "cuMemHostGetDevicePointer",
        () -> JCudaDriver.cuMemHostGetDevicePointer(mapped, pointer(pinned.address()), 0));
    return Handles.valueOf(mapped);
  }

  @Override
  public boolean isDeviceAddress(long context, long address) {
    try (Arena arena = Arena.ofConfined()) {
      Pointer unread = pointer(arena.allocate(Long.BYTES, Long.BYTES).address());
      call(
          context,
          "cuPointerGetAttribute",
          () ->
              JCudaDriver.cuPointerGetAttribute(
                  unread, POINTER_ATTRIBUTE_DEVICE_POINTER, pointer(address)));
      return true;
    } catch (DriverException e) {
      if (e.code() == DriverCodes.INVALID_VALUE) {
        return false;
      }
      throw e;
    }
  }
}
