package dev.warpjar.backend.jcuda;

import dev.warpjar.backend.common.IdleObjects;
import dev.warpjar.model.Dim3;
import dev.warpjar.spi.KernelLaunch;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmemoryPool;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The calls that make no garbage: each borrows a set of JCuda's handle objects and refills it. */
final class HotCall implements AutoCloseable {
  /** Which driver function to call. */
  enum Kind {
    LAUNCH("cuLaunchKernel"),
    COOPERATIVE_LAUNCH("cuLaunchCooperativeKernel"),
    GRAPH_LAUNCH("cuGraphLaunch"),
    ALLOCATE("cuMemAllocFromPoolAsync"),
    FREE("cuMemFreeAsync"),
    COPY_TO_DEVICE("cuMemcpyHtoDAsync"),
    COPY_TO_HOST("cuMemcpyDtoHAsync"),
    EVENT_RECORD("cuEventRecord"),
    STREAM_WAIT_EVENT("cuStreamWaitEvent"),
    STREAM_QUERY("cuStreamQuery"),
    STREAM_SYNCHRONIZE("cuStreamSynchronize"),
    EVENT_QUERY("cuEventQuery"),
    EVENT_SYNCHRONIZE("cuEventSynchronize");

    private final String function;

    Kind(String function) {
      this.function = function;
    }

    /** Another library's capture in global mode may forbid all that do more than queue work. */
    boolean disturbsCaptures() {
      return switch (this) {
        case ALLOCATE, FREE, STREAM_QUERY, STREAM_SYNCHRONIZE, EVENT_QUERY, EVENT_SYNCHRONIZE ->
            true;
        default -> false;
      };
    }
  }

  private static final IdleObjects<HotCall> IDLE =
      new IdleObjects<>() {
        @Override
        protected HotCall create() {
          return new HotCall();
        }
      };

  private final CUcontext context = new CUcontext();
  private final CUstream stream = new CUstream();
  private final CUevent event = new CUevent();
  private final CUfunction kernel = new CUfunction();
  private final CUgraphExec executable = new CUgraphExec();
  private final CUmemoryPool pool = new CUmemoryPool();
  private final CUdeviceptr device = new CUdeviceptr();
  private final Pointer host = new Pointer();
  private final int[] captureMode = new int[1];
  private Dim3 grid = Dim3.of(1);
  private Dim3 block = grid;
  private long bytes;

  private HotCall() {}

  static void launch(Kind kind, long context, long stream, long kernel, KernelLaunch launch) {
    try (HotCall call = IDLE.borrow()) {
      Handles.set(call.host, launch.kernelParams());
      call.grid = launch.grid();
      call.block = launch.block();
      call.bytes = launch.sharedBytes();
      Calls.check(kind.function, call.within(context, kind, stream, kernel));
    }
  }

  /** Makes a call that takes a stream and one other handle or address. */
  static void queue(Kind kind, long context, long stream, long handle) {
    try (HotCall call = IDLE.borrow()) {
      Calls.check(kind.function, call.within(context, kind, stream, handle));
    }
  }

  static void copy(Kind kind, long context, long stream, long device, long host, long bytes) {
    try (HotCall call = IDLE.borrow()) {
      Handles.set(call.host, host);
      call.bytes = bytes;
      Calls.check(kind.function, call.within(context, kind, stream, device));
    }
  }

  static long allocate(long context, long stream, long pool, long bytes) {
    try (HotCall call = IDLE.borrow()) {
      call.bytes = bytes;
      Calls.check(Kind.ALLOCATE.function, call.within(context, Kind.ALLOCATE, stream, pool));
      return Handles.valueOf(call.device);
    }
  }

  /** Asks about a stream or an event. */
  static boolean poll(Kind kind, long context, long handle) {
    try (HotCall call = IDLE.borrow()) {
      int code = call.within(context, kind, handle, handle);
      if (code == CUresult.CUDA_ERROR_NOT_READY) {
        return false;
      }
      Calls.check(kind.function, code);
      return true;
    }
  }

  private int within(long contextHandle, Kind kind, long streamHandle, long handle) {
    Handles.set(stream, streamHandle);
    boolean disturbsCaptures = kind.disturbsCaptures();
    Calls.push(Handles.set(context, contextHandle), kind.function);
    boolean relaxed = disturbsCaptures && Calls.relax(captureMode);
    try {
      return invoke(kind, handle);
    } catch (CudaException e) {
      return Calls.codeOf(e);
    } finally {
      if (relaxed) {
        Calls.exchangeMode(captureMode);
      }
      Calls.pop(context);
    }
  }

  private int invoke(Kind kind, long handle) {
    return switch (kind) {
      case LAUNCH ->
          JCudaDriver.cuLaunchKernel(
              Handles.set(kernel, handle),
              grid.x(),
              grid.y(),
              grid.z(),
              block.x(),
              block.y(),
              block.z(),
              (int) bytes,
              stream,
              host,
              null);
      case COOPERATIVE_LAUNCH ->
          JCudaDriver.cuLaunchCooperativeKernel(
              Handles.set(kernel, handle),
              grid.x(),
              grid.y(),
              grid.z(),
              block.x(),
              block.y(),
              block.z(),
              (int) bytes,
              stream,
              host);
      case GRAPH_LAUNCH -> JCudaDriver.cuGraphLaunch(Handles.set(executable, handle), stream);
      case ALLOCATE ->
          JCudaDriver.cuMemAllocFromPoolAsync(device, bytes, Handles.set(pool, handle), stream);
      case FREE -> JCudaDriver.cuMemFreeAsync(Handles.set(device, handle), stream);
      case COPY_TO_DEVICE ->
          JCudaDriver.cuMemcpyHtoDAsync(Handles.set(device, handle), host, bytes, stream);
      case COPY_TO_HOST ->
          JCudaDriver.cuMemcpyDtoHAsync(host, Handles.set(device, handle), bytes, stream);
      case EVENT_RECORD -> JCudaDriver.cuEventRecord(Handles.set(event, handle), stream);
      case STREAM_WAIT_EVENT ->
          JCudaDriver.cuStreamWaitEvent(stream, Handles.set(event, handle), 0);
      case STREAM_QUERY -> JCudaDriver.cuStreamQuery(stream);
      case STREAM_SYNCHRONIZE -> JCudaDriver.cuStreamSynchronize(stream);
      case EVENT_QUERY -> JCudaDriver.cuEventQuery(Handles.set(event, handle));
      case EVENT_SYNCHRONIZE -> JCudaDriver.cuEventSynchronize(Handles.set(event, handle));
    };
  }

  @Override
  public void close() {
    IDLE.giveBack(this);
  }
}
