package dev.warpjar.backend.jcuda;

import dev.warpjar.model.Dim3;
import dev.warpjar.spi.KernelLaunch;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The calls that make no garbage: each borrows a set of JCuda's handle objects and refills it. */
final class HotCall {
  /** Which driver function to call. */
  enum Kind {
    LAUNCH("cuLaunchKernel"),
    COOPERATIVE_LAUNCH("cuLaunchCooperativeKernel"),
    STREAM_QUERY("cuStreamQuery"),
    STREAM_SYNCHRONIZE("cuStreamSynchronize"),
    EVENT_QUERY("cuEventQuery"),
    EVENT_SYNCHRONIZE("cuEventSynchronize");

    private final String function;

    Kind(String function) {
      this.function = function;
    }
  }

  private static final int SLOTS = 256;
  private static final AtomicReferenceArray<HotCall> IDLE = new AtomicReferenceArray<>(SLOTS);

  private final CUcontext context = new CUcontext();
  private final CUstream stream = new CUstream();
  private final CUevent event = new CUevent();
  private final CUfunction kernel = new CUfunction();
  private final Pointer parameters = new Pointer();
  private Dim3 grid = Dim3.of(1);
  private Dim3 block = grid;
  private int sharedBytes;

  private HotCall() {}

  static void launch(Kind kind, long context, long stream, long kernel, KernelLaunch launch) {
    HotCall call = borrow(stream);
    Handles.set(call.stream, stream);
    Handles.set(call.kernel, kernel);
    Handles.set(call.parameters, launch.kernelParams());
    call.grid = launch.grid();
    call.block = launch.block();
    call.sharedBytes = launch.sharedBytes();
    int code = call.within(context, kind);
    IDLE.setRelease(slot(stream), call);
    Calls.check(kind.function, code);
  }

  static boolean poll(Kind kind, long context, long handle) {
    HotCall call = borrow(handle);
    // The kind decides which of the two is read.
    Handles.set(call.stream, handle);
    Handles.set(call.event, handle);
    int code = call.within(context, kind);
    IDLE.setRelease(slot(handle), call);
    if (code == CUresult.CUDA_ERROR_NOT_READY) {
      return false;
    }
    Calls.check(kind.function, code);
    return true;
  }

  /** A stream has one call at a time, so its slot is empty only at first or in a collision. */
  private static HotCall borrow(long handle) {
    HotCall idle = IDLE.getAndSet(slot(handle), null);
    return idle != null ? idle : new HotCall();
  }

  private static int slot(long handle) {
    return (int) ((handle * 0x9E37_79B9_7F4A_7C15L) >>> 56);
  }

  private int within(long contextHandle, Kind kind) {
    try {
      Calls.push(Handles.set(context, contextHandle), kind.function);
      try {
        return invoke(kind);
      } finally {
        Calls.pop(context);
      }
    } catch (CudaException e) {
      return Calls.codeOf(e);
    }
  }

  private int invoke(Kind kind) {
    return switch (kind) {
      case LAUNCH ->
          JCudaDriver.cuLaunchKernel(
              kernel,
              grid.x(),
              grid.y(),
              grid.z(),
              block.x(),
              block.y(),
              block.z(),
              sharedBytes,
              stream,
              parameters,
              null);
      case COOPERATIVE_LAUNCH ->
          JCudaDriver.cuLaunchCooperativeKernel(
              kernel,
              grid.x(),
              grid.y(),
              grid.z(),
              block.x(),
              block.y(),
              block.z(),
              sharedBytes,
              stream,
              parameters);
      case STREAM_QUERY -> JCudaDriver.cuStreamQuery(stream);
      case STREAM_SYNCHRONIZE -> JCudaDriver.cuStreamSynchronize(stream);
      case EVENT_SYNCHRONIZE -> JCudaDriver.cuEventSynchronize(event);
      case EVENT_QUERY -> JCudaDriver.cuEventQuery(event);
    };
  }
}
