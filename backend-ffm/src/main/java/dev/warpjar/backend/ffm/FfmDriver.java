package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.Libcuda.NO_CONTEXT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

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
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Puts each method's arguments in the order of the driver function that it stands for. */
final class FfmDriver implements Driver {
  private final Libcuda cuda;
  private final CudaVersion version;
  private final ImpliedContexts implied;
  private final PrintingModules printing = new PrintingModules();
  private final PinnedScopes pinnedScopes = new PinnedScopes();
  private final List<Object> features;

  FfmDriver(Libcuda cuda, CudaVersion version) {
    this.cuda = cuda;
    this.version = version;
    this.implied = new ImpliedContexts(cuda, version);
    this.features =
        List.of(
            new FfmFeatures(cuda),
            new FfmPools(cuda),
            new FfmGraphs(cuda),
            new FfmGraphTiming(cuda, this),
            new EventBranches(this),
            new FfmClusters(cuda),
            new FfmTensorMaps(cuda),
            new FfmRowCopies(cuda));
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
    boolean needsGraphs =
        type == GraphLoops.class || type == GraphBranches.class || type == GraphTiming.class;
    boolean whole =
        cuda.hasSymbolsOf(type == DependentLauncher.class ? ClusterLauncher.class : type)
            && (!needsGraphs || cuda.hasSymbolsOf(Graphs.class));
    for (Object feature : features) {
      if (whole && type.isInstance(feature)) {
        return Optional.of(type.cast(feature));
      }
    }
    return Driver.super.feature(type);
  }

  @Override
  public int deviceCount() {
    return (int) cuda.fetch(NO_CONTEXT, DriverSymbol.DEVICE_GET_COUNT);
  }

  private int device(int ordinal) {
    return (int) cuda.fetch(NO_CONTEXT, DriverSymbol.DEVICE_GET, ordinal);
  }

  @Override
  public String deviceName(int ordinal) {
    try (Arena arena = Arena.ofConfined()) {
      int room = CudaConstants.DEVICE_NAME_BYTES;
      MemorySegment name = arena.allocate(room + 1);
      cuda.call(NO_CONTEXT, DriverSymbol.DEVICE_GET_NAME, name.address(), room, device(ordinal));
      return name.getString(0);
    }
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment uuid = arena.allocate(JAVA_LONG, 2);
      cuda.call(NO_CONTEXT, DriverSymbol.DEVICE_GET_UUID, uuid.address(), device(ordinal));
      return new UUID(
          Long.reverseBytes(uuid.getAtIndex(JAVA_LONG, 0)),
          Long.reverseBytes(uuid.getAtIndex(JAVA_LONG, 1)));
    }
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    return cuda.fetch(NO_CONTEXT, DriverSymbol.DEVICE_TOTAL_MEM, device(ordinal));
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    int device = device(ordinal);
    try {
      return attribute(device, attribute.code());
    } catch (DriverException e) {
      if (e.code() == DriverCodes.INVALID_VALUE) {
        return 0;
      }
      throw e;
    }
  }

  private int attribute(int device, int code) {
    return (int) cuda.fetch(NO_CONTEXT, DriverSymbol.DEVICE_GET_ATTRIBUTE, code, device);
  }

  @Override
  public long retainContext(int ordinal) {
    int device = device(ordinal);
    try {
      return cuda.fetch(NO_CONTEXT, DriverSymbol.PRIMARY_CTX_RETAIN, device);
    } catch (DriverException refusal) {
      throw ComputeMode.explain(refusal, () -> attribute(device, ComputeMode.ATTRIBUTE));
    }
  }

  @Override
  public void releaseContext(int ordinal) {
    cuda.call(NO_CONTEXT, DriverSymbol.PRIMARY_CTX_RELEASE, device(ordinal));
  }

  @Override
  public long allocate(long context, long bytes) {
    return cuda.fetch(context, DriverSymbol.MEM_ALLOC, bytes);
  }

  @Override
  public void free(long context, long address) {
    cuda.call(context, DriverSymbol.MEM_FREE, address);
  }

  @Override
  public long freeMemoryBytes(long context) {
    try (Arena arena = Arena.ofConfined()) {
      return cuda.fetch(context, DriverSymbol.MEM_GET_INFO, arena.allocate(JAVA_LONG).address());
    }
  }

  @Override
  @SuppressWarnings("restricted")
  public MemorySegment allocatePinned(long context, long bytes) {
    long address =
        cuda.fetch(context, DriverSymbol.MEM_HOST_ALLOC, bytes, CudaConstants.HOST_ALLOC_FLAGS);
    return MemorySegment.ofAddress(address).reinterpret(bytes, pinnedScopes.begin(address), null);
  }

  @Override
  public void freePinned(long context, MemorySegment pinned) {
    pinnedScopes.end(pinned.address());
    cuda.call(context, DriverSymbol.MEM_FREE_HOST, pinned.address());
  }

  @Override
  public void copyToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    long host = pinned.address() + offset;
    cuda.call(context, DriverSymbol.MEMCPY_HTOD_ASYNC, address, host, bytes, stream);
  }

  @Override
  public void copyToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    long host = pinned.address() + offset;
    cuda.call(context, DriverSymbol.MEMCPY_DTOH_ASYNC, host, address, bytes, stream);
  }

  @Override
  public void copyOnDevice(long context, long stream, long destination, long source, long bytes) {
    cuda.call(context, DriverSymbol.MEMCPY_DTOD_ASYNC, destination, source, bytes, stream);
  }

  @Override
  public void fill(
      long context, long stream, long address, long bits, int elementBytes, long count) {
    long low = bits & 0xFFFF_FFFFL;
    switch (elementBytes) {
      case 1 ->
          cuda.call(context, DriverSymbol.MEMSET_D8_ASYNC, address, bits & 0xFF, count, stream);
      case 2 ->
          cuda.call(context, DriverSymbol.MEMSET_D16_ASYNC, address, bits & 0xFFFF, count, stream);
      case 4 -> cuda.call(context, DriverSymbol.MEMSET_D32_ASYNC, address, low, count, stream);
      case 8 ->
          WideFill.queue(
              this,
              context,
              stream,
              address,
              bits,
              count,
              (start, word, words) ->
                  cuda.call(
                      context, DriverSymbol.MEMSET_D2D32_ASYNC, start, 8, word, 1, words, stream));
      default -> throw new IllegalArgumentException("no fill of " + elementBytes + " bytes");
    }
  }

  @Override
  public long loadModule(long context, byte[] image) {
    try (ModuleImage staged = new ModuleImage(image)) {
      try {
        long module =
            cuda.fetch(
                context,
                DriverSymbol.MODULE_LOAD_DATA_EX,
                staged.address(),
                ModuleImage.OPTION_COUNT,
                staged.optionKeysAddress(),
                staged.optionValuesAddress());
        printing.loaded(module, image);
        return module;
      } catch (DriverException refusal) {
        throw staged.withLog(refusal);
      }
    }
  }

  @Override
  public void unloadModule(long context, long module) {
    printing.unloading(module);
    cuda.call(context, DriverSymbol.MODULE_UNLOAD, module);
  }

  @Override
  public long function(long context, long module, String name) {
    try (Arena arena = Arena.ofConfined()) {
      long text = arena.allocateFrom(name).address();
      return cuda.fetch(context, DriverSymbol.MODULE_GET_FUNCTION, module, text);
    }
  }

  @Override
  public Variable variable(long context, long module, String name) {
    try (Arena arena = Arena.ofConfined()) {
      long text = arena.allocateFrom(name).address();
      MemorySegment bytes = arena.allocate(JAVA_LONG);
      long address =
          cuda.fetch(context, DriverSymbol.MODULE_GET_GLOBAL, bytes.address(), module, text);
      return new Variable(address, bytes.get(JAVA_LONG, 0));
    }
  }

  @Override
  public int functionAttribute(long context, long function, FunctionAttribute attribute) {
    return (int) cuda.fetch(context, DriverSymbol.FUNC_GET_ATTRIBUTE, attribute.code(), function);
  }

  @Override
  public void setFunctionAttribute(
      long context, long function, FunctionAttribute attribute, int value) {
    cuda.call(context, DriverSymbol.FUNC_SET_ATTRIBUTE, function, attribute.code(), value);
  }

  @Override
  public int residentBlocks(long context, long function, int blockThreads, int sharedBytes) {
    DriverSymbol occupancy = DriverSymbol.OCCUPANCY_MAX_ACTIVE_BLOCKS;
    return (int) cuda.fetch(context, occupancy, function, blockThreads, sharedBytes);
  }

  @Override
  public void launch(long context, long stream, long function, KernelLaunch launch) {
    implied.launch(context, stream, function, launch);
  }

  @Override
  public long createStream(long context) {
    return cuda.fetch(context, DriverSymbol.STREAM_CREATE, CudaConstants.STREAM_NON_BLOCKING);
  }

  @Override
  public void destroyStream(long context, long stream) {
    cuda.call(context, DriverSymbol.STREAM_DESTROY, stream);
  }

  @Override
  public boolean isStreamDone(long context, long stream) {
    return implied.isStreamDone(context, stream)
        && (!printing.any() || cuda.poll(context, DriverSymbol.STREAM_SYNCHRONIZE, stream));
  }

  @Override
  public long createEvent(long context, boolean timed) {
    return cuda.fetch(context, DriverSymbol.EVENT_CREATE, CudaConstants.eventFlags(timed));
  }

  @Override
  public void destroyEvent(long context, long event) {
    cuda.call(context, DriverSymbol.EVENT_DESTROY, event);
  }

  @Override
  public void recordEvent(long context, long stream, long event) {
    cuda.call(context, DriverSymbol.EVENT_RECORD, event, stream);
  }

  @Override
  public void waitForEvent(long context, long stream, long event) {
    cuda.call(context, DriverSymbol.STREAM_WAIT_EVENT, stream, event, 0);
  }

  @Override
  public boolean isEventDone(long context, long event) {
    return cuda.poll(context, DriverSymbol.EVENT_QUERY, event)
        && (!printing.any() || cuda.poll(context, DriverSymbol.EVENT_SYNCHRONIZE, event));
  }

  @Override
  public float elapsedMillis(long context, long start, long end) {
    return Float.intBitsToFloat(
        (int) cuda.fetch(context, DriverSymbol.EVENT_ELAPSED_TIME, start, end));
  }
}
