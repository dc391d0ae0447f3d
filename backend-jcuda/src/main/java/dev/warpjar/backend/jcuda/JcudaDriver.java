package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.jcuda.Calls.call;
import static dev.warpjar.backend.jcuda.Handles.event;
import static dev.warpjar.backend.jcuda.Handles.module;
import static dev.warpjar.backend.jcuda.Handles.pointer;
import static dev.warpjar.backend.jcuda.Handles.stream;

import dev.warpjar.backend.common.ComputeMode;
import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.backend.common.EventBranches;
import dev.warpjar.backend.common.ModuleImage;
import dev.warpjar.backend.common.PinnedScopes;
import dev.warpjar.backend.common.PrintingModules;
import dev.warpjar.backend.common.WideFill;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Puts each method's arguments in the objects that the JCuda function for it takes. */
final class JcudaDriver implements Driver {
  private final CudaVersion version;
  private final DirectCalls direct;
  private final PrintingModules printing = new PrintingModules();
  private final PinnedScopes pinnedScopes = new PinnedScopes();
  private final Map<Class<?>, Object> features;

  JcudaDriver(CudaVersion version, DirectCalls direct, Map<Class<?>, Object> features) {
    this.version = version;
    this.direct = direct;
    this.features = features;
  }

  @Override
  public CudaVersion version() {
    return version;
  }

  @Override
  public boolean acceptsCubins() {
    return true;
  }

  @Override
  public boolean hasNativeHandles() {
    return true;
  }

  @Override
  public <T> Optional<T> feature(Class<T> type) {
    if (type == GraphBranches.class && features.containsKey(Graphs.class)) {
      return Optional.of(type.cast(new EventBranches(this)));
    }
    return features.containsKey(type)
        ? Optional.of(type.cast(features.get(type)))
        : Driver.super.feature(type);
  }

  @Override
  public int deviceCount() {
    int[] count = {0};
    call("cuDeviceGetCount", () -> JCudaDriver.cuDeviceGetCount(count));
    return count[0];
  }

  private static CUdevice device(int ordinal) {
    CUdevice device = new CUdevice();
    call("cuDeviceGet", () -> JCudaDriver.cuDeviceGet(device, ordinal));
    return device;
  }

  @Override
  public String deviceName(int ordinal) {
    int room = CudaConstants.DEVICE_NAME_BYTES;
    byte[] name = new byte[room + 1];
    call("cuDeviceGetName", () -> JCudaDriver.cuDeviceGetName(name, room, device(ordinal)));
    return MemorySegment.ofArray(name).getString(0);
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    return direct.uuidOf(device(ordinal));
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    long[] bytes = {0};
    call("cuDeviceTotalMem", () -> JCudaDriver.cuDeviceTotalMem(bytes, device(ordinal)));
    return bytes[0];
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    CUdevice device = device(ordinal);
    try {
      return attribute(device, attribute.code());
    } catch (DriverException e) {
      if (e.code() == DriverCodes.INVALID_VALUE) {
        return 0;
      }
      throw e;
    }
  }

  private static int attribute(CUdevice device, int code) {
    int[] value = {0};
    call("cuDeviceGetAttribute", () -> JCudaDriver.cuDeviceGetAttribute(value, code, device));
    return value[0];
  }

  @Override
  public long retainContext(int ordinal) {
    CUdevice device = device(ordinal);
    CUcontext context = new CUcontext();
    try {
      call("cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    } catch (DriverException refusal) {
      throw ComputeMode.explain(refusal, () -> attribute(device, ComputeMode.ATTRIBUTE));
    }
    return Handles.valueOf(context);
  }

  @Override
  public void releaseContext(int ordinal) {
    call("cuDevicePrimaryCtxRelease", () -> JCudaDriver.cuDevicePrimaryCtxRelease(device(ordinal)));
  }

  @Override
  public long allocate(long context, long bytes) {
    CUdeviceptr memory = new CUdeviceptr();
    call(context, "cuMemAlloc", () -> JCudaDriver.cuMemAlloc(memory, bytes));
    return Handles.valueOf(memory);
  }

  @Override
  public void free(long context, long address) {
    call(context, "cuMemFree", () -> JCudaDriver.cuMemFree(pointer(address)));
  }

  @Override
  public long freeMemoryBytes(long context) {
    long[] free = {0};
    call(context, "cuMemGetInfo", () -> JCudaDriver.cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  @SuppressWarnings("restricted")
  public MemorySegment allocatePinned(long context, long bytes) {
    Pointer memory = new Pointer();
    try {
      call(
          context,
          "cuMemHostAlloc",
          () -> JCudaDriver.cuMemHostAlloc(memory, bytes, CudaConstants.HOST_ALLOC_FLAGS));
    } catch (IllegalArgumentException noByteBuffer) {
      // From 2 GiB up, JCuda gets the memory and stores its address, but fails to wrap it.
      if (Handles.valueOf(memory) == 0) {
        throw noByteBuffer;
      }
    }
    long address = Handles.valueOf(memory);
    return MemorySegment.ofAddress(address).reinterpret(bytes, pinnedScopes.begin(address), null);
  }

  @Override
  public void freePinned(long context, MemorySegment pinned) {
    pinnedScopes.end(pinned.address());
    call(context, "cuMemFreeHost", () -> JCudaDriver.cuMemFreeHost(pointer(pinned.address())));
  }

  @Override
  public void copyToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    long host = pinned.address() + offset;
    HotCall.copy(HotCall.Kind.COPY_TO_DEVICE, context, stream, address, host, bytes);
  }

  @Override
  public void copyToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    long host = pinned.address() + offset;
    HotCall.copy(HotCall.Kind.COPY_TO_HOST, context, stream, address, host, bytes);
  }

  @Override
  public void copyOnDevice(long context, long stream, long destination, long source, long bytes) {
    CUdeviceptr to = pointer(destination);
    call(
        context,
        "cuMemcpyDtoDAsync",
        () -> JCudaDriver.cuMemcpyDtoDAsync(to, pointer(source), bytes, stream(stream)));
  }

  @Override
  public void fill(
      long context, long stream, long address, long bits, int elementBytes, long count) {
    CUdeviceptr start = pointer(address);
    CUstream queue = stream(stream);
    switch (elementBytes) {
      case 1 ->
          call(
              context,
              "cuMemsetD8Async",
              () -> JCudaDriver.cuMemsetD8Async(start, (byte) bits, count, queue));
      case 2 ->
          call(
              context,
              "cuMemsetD16Async",
              () -> JCudaDriver.cuMemsetD16Async(start, (short) bits, count, queue));
      case 4 ->
          call(
              context,
              "cuMemsetD32Async",
              () -> JCudaDriver.cuMemsetD32Async(start, (int) bits, count, queue));
      case 8 ->
          WideFill.queue(
              this, context, stream, address, bits, count, everyOtherWord(context, queue));
      default -> throw new IllegalArgumentException("no fill of " + elementBytes + " bytes");
    }
  }

  private static WideFill.EveryOtherWord everyOtherWord(long context, CUstream stream) {
    return (address, word, count) ->
        call(
            context,
            "cuMemsetD2D32Async",
            () -> JCudaDriver.cuMemsetD2D32Async(pointer(address), 8, word, 1, count, stream));
  }

  @Override
  public long loadModule(long context, byte[] image) {
    CUmodule module = new CUmodule();
    try (ModuleImage staged = new ModuleImage(image)) {
      Pointer code = pointer(staged.address());
      Pointer values = pointer(staged.optionValuesAddress());
      int[] keys = ModuleImage.optionKeys();
      try {
        call(
            context,
            "cuModuleLoadDataEx",
            () -> JCudaDriver.cuModuleLoadDataEx(module, code, keys.length, keys, values));
      } catch (DriverException refusal) {
        throw staged.withLog(refusal);
      }
    }
    printing.loaded(Handles.valueOf(module), image);
    return Handles.valueOf(module);
  }

  @Override
  public void unloadModule(long context, long module) {
    printing.unloading(module);
    call(context, "cuModuleUnload", () -> JCudaDriver.cuModuleUnload(module(module)));
  }

  @Override
  public long function(long context, long module, String name) {
    CUfunction function = new CUfunction();
    call(
        context,
        "cuModuleGetFunction",
        () -> JCudaDriver.cuModuleGetFunction(function, module(module), name));
    return Handles.valueOf(function);
  }

  @Override
  public Variable variable(long context, long module, String name) {
    CUdeviceptr address = new CUdeviceptr();
    long[] bytes = {0};
    call(
        context,
        "cuModuleGetGlobal",
        () -> JCudaDriver.cuModuleGetGlobal(address, bytes, module(module), name));
    return new Variable(Handles.valueOf(address), bytes[0]);
  }

  @Override
  public int functionAttribute(long context, long function, FunctionAttribute attribute) {
    CUfunction kernel = Handles.function(function);
    int[] value = {0};
    call(
        context,
        "cuFuncGetAttribute",
        () -> JCudaDriver.cuFuncGetAttribute(value, attribute.code(), kernel));
    return value[0];
  }

  @Override
  public void setFunctionAttribute(
      long context, long function, FunctionAttribute attribute, int value) {
    CUfunction kernel = Handles.function(function);
    call(
        context,
        "cuFuncSetAttribute",
        () -> JCudaDriver.cuFuncSetAttribute(kernel, attribute.code(), value));
  }

  @Override
  public int residentBlocks(long context, long function, int blockThreads, int sharedBytes) {
    int[] blocks = {0};
    call(
        context,
        "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        () ->
            JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                blocks, Handles.function(function), blockThreads, sharedBytes));
    return blocks[0];
  }

  @Override
  public void launch(long context, long stream, long function, KernelLaunch launch) {
    HotCall.launch(HotCall.Kind.LAUNCH, context, stream, function, launch);
  }

  @Override
  public long createStream(long context) {
    CUstream stream = new CUstream();
    call(
        context,
        "cuStreamCreate",
        () -> JCudaDriver.cuStreamCreate(stream, CudaConstants.STREAM_NON_BLOCKING));
    return Handles.valueOf(stream);
  }

  @Override
  public void destroyStream(long context, long stream) {
    call(context, "cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy(stream(stream)));
  }

  @Override
  public boolean isStreamDone(long context, long stream) {
    return HotCall.poll(HotCall.Kind.STREAM_QUERY, context, stream)
        && (!printing.any() || HotCall.poll(HotCall.Kind.STREAM_SYNCHRONIZE, context, stream));
  }

  @Override
  public long createEvent(long context, boolean timed) {
    CUevent event = new CUevent();
    call(
        context,
        "cuEventCreate",
        () -> JCudaDriver.cuEventCreate(event, CudaConstants.eventFlags(timed)));
    return Handles.valueOf(event);
  }

  @Override
  public void destroyEvent(long context, long event) {
    call(context, "cuEventDestroy", () -> JCudaDriver.cuEventDestroy(event(event)));
  }

  @Override
  public void recordEvent(long context, long stream, long event) {
    HotCall.queue(HotCall.Kind.EVENT_RECORD, context, stream, event);
  }

  @Override
  public void waitForEvent(long context, long stream, long event) {
    HotCall.queue(HotCall.Kind.STREAM_WAIT_EVENT, context, stream, event);
  }

  @Override
  public boolean isEventDone(long context, long event) {
    return HotCall.poll(HotCall.Kind.EVENT_QUERY, context, event)
        && (!printing.any() || HotCall.poll(HotCall.Kind.EVENT_SYNCHRONIZE, context, event));
  }

  @Override
  public float elapsedMillis(long context, long start, long end) {
    float[] millis = {0};
    call(
        context,
        "cuEventElapsedTime",
        () -> JCudaDriver.cuEventElapsedTime(millis, event(start), event(end)));
    return millis[0];
  }
}
