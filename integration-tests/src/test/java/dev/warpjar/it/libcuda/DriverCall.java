package dev.warpjar.it.libcuda;

import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.PREFERRED_SHARED_MEMORY_CARVEOUT;
import static dev.warpjar.spi.DeviceAttribute.WARP_SIZE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.spi.TensorMaps;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * One call of an SPI method, with its result and the driver calls that the mock must see. Every
 * handle and size has high bits set, so that one cut to 32 bits shows. In the expected calls a
 * capital letter stands for the constant that begins with it, and X for the executable.
 */
record DriverCall(
    Class<?> type, String method, List<Object> arguments, Object result, String seen) {
  static final long CONTEXT = 0xc00000000cL;
  static final long STREAM = 0x5000000005L;
  static final long EVENT = 0xe00000000eL;
  static final long ADDRESS = 0xa000000a00L;
  static final long MODULE = 0xb00000000bL;
  static final long FUNCTION = 0xf00000000fL;
  static final long POOL = 0x9000000009L;
  static final long GRAPH = 0x6000000006L;
  static final long EXECUTABLE = 0x7000000007L;
  static final long OTHER = 0x2000000200L;
  static final long BYTES = 5L << 30;
  static final MemorySegment HOST = MemorySegment.ofAddress(0x4000000400L);
  static final KernelLaunch LAUNCH = new Shape(new Dim3(2, 3, 4), new Dim3(5, 6, 7), 8, OTHER);

  private static final Object NOTHING = "nothing";

  private record Shape(Dim3 grid, Dim3 block, int sharedBytes, long kernelParams)
      implements KernelLaunch {
    @Override
    public KernelSignature signature() {
      throw new AssertionError("a real backend has no need of it");
    }

    @Override
    public MemorySegment argument(int index) {
      throw new AssertionError("a real backend has no need of it");
    }
  }

  /** Makes the call on a driver that has the feature. */
  Object makeOn(Driver driver) {
    Method found =
        Arrays.stream(type.getMethods()).filter(m -> m.getName().equals(method)).findAny().get();
    try {
      Object answer = found.invoke(driver.feature(type).orElseThrow(), arguments.toArray());
      return answer == null ? NOTHING : answer;
    } catch (InvocationTargetException e) {
      throw (RuntimeException) e.getCause();
    } catch (IllegalAccessException e) {
      throw new LinkageError(method, e);
    }
  }

  List<String> expectedCalls() {
    boolean bound = !arguments.isEmpty() && arguments.getFirst().equals(CONTEXT);
    String text = seen.replaceAll("\\)(;|$)", bound ? ") in C$1" : ") in (nil)$1");
    String letters = "CSEAMFPGXO";
    long[] values = {
      CONTEXT, STREAM, EVENT, ADDRESS, MODULE, FUNCTION, POOL, GRAPH, EXECUTABLE, OTHER
    };
    for (int i = 0; i < values.length; i++) {
      text = text.replaceAll("\\b" + letters.charAt(i) + "\\b", "0x" + Long.toHexString(values[i]));
    }
    return List.of(text.replaceAll("\\bB\\b", Long.toString(BYTES)).split("; "));
  }

  @Override
  public String toString() {
    return method + " as " + seen;
  }

  /** Lists calls of every method but those of pinned memory, whose addresses vary. */
  static List<DriverCall> all(boolean ffm) {
    Table table = new Table();
    devices(table);
    memory(table);
    modules(table);
    streams(table);
    pools(table);
    graphs(table, ffm);
    otherFeatures(table, ffm);
    return table.calls;
  }

  private static void devices(Table t) {
    t.of(Driver.class);
    t.call("deviceCount").gives(2, "cuDeviceGetCount()");
    t.call("deviceName", 1).gives("Mock GPU é", "cuDeviceGetName(71)");
    UUID uuid = UUID.fromString("f0e1d2c3-b4a5-9687-7869-5a4b3c2d1e0f");
    t.call("deviceUuid", 1).gives(uuid, "cuDeviceGetUuid(71)");
    t.call("deviceMemoryBytes", 1).gives(80L << 30, "cuDeviceTotalMem(71)");
    t.call("deviceAttribute", 1, WARP_SIZE).gives(32, "cuDeviceGetAttribute(10, 71)");
    t.call("retainContext", 1).gives(CONTEXT, "cuDevicePrimaryCtxRetain(71)");
    t.call("releaseContext", 1).makes("cuDevicePrimaryCtxRelease(71)");
  }

  private static void memory(Table t) {
    t.bound("allocate", BYTES).gives(ADDRESS, "cuMemAlloc(B)");
    t.bound("free", ADDRESS).makes("cuMemFree(A)");
    t.bound("freeMemoryBytes").gives(70L << 30, "cuMemGetInfo()");
    t.queued("copyToDevice", ADDRESS, HOST, 3L, BYTES)
        .makes("cuMemcpyHtoDAsync(A, 0x4000000403, B, S)");
    t.queued("copyToHost", ADDRESS, HOST, 3L, BYTES)
        .makes("cuMemcpyDtoHAsync(0x4000000403, A, B, S)");
    t.queued("copyOnDevice", ADDRESS, OTHER, BYTES).makes("cuMemcpyDtoDAsync(A, O, B, S)");
    long bits = 0x1122334485868788L;
    t.queued("fill", ADDRESS, bits, 1, BYTES).makes("cuMemsetD8Async(A, 0x88, B, S)");
    t.queued("fill", ADDRESS, bits, 2, BYTES).makes("cuMemsetD16Async(A, 0x8788, B, S)");
    t.queued("fill", ADDRESS, bits, 4, BYTES).makes("cuMemsetD32Async(A, 0x85868788, B, S)");
    t.queued("fill", ADDRESS, -1L, 8, BYTES / 2).makes("cuMemsetD32Async(A, 0xffffffff, B, S)");
    t.queued("fill", ADDRESS, bits, 8, 2 * 8192L + 1)
        .makes(
            "cuMemsetD2D32Async(A, 8, 0x85868788, 1, 8192, S);"
                + " cuMemsetD2D32Async(0xa000000a04, 8, 0x11223344, 1, 8192, S);"
                + " cuMemcpyDtoDAsync(0xa000010a00, A, 65536, S);"
                + " cuMemcpyDtoDAsync(0xa000020a00, A, 8, S)");
  }

  private static void modules(Table t) {
    Object image = "code\0".getBytes(US_ASCII);
    t.bound("loadModule", image).gives(MODULE, "cuModuleLoadDataEx(code)");
    t.bound("unloadModule", MODULE).makes("cuModuleUnload(M)");
    t.bound("function", MODULE, "k").gives(FUNCTION, "cuModuleGetFunction(M, k)");
    t.bound("variable", MODULE, "v")
        .gives(new Driver.Variable(ADDRESS, BYTES), "cuModuleGetGlobal(M, v)");
    t.bound("functionAttribute", FUNCTION, PREFERRED_SHARED_MEMORY_CARVEOUT)
        .gives(-1, "cuFuncGetAttribute(9, F)");
    t.bound("setFunctionAttribute", FUNCTION, MAX_DYNAMIC_SHARED_SIZE_BYTES, -7)
        .makes("cuFuncSetAttribute(F, 8, -7)");
    t.bound("residentBlocks", FUNCTION, 128, 99)
        .gives(6, "cuOccupancyMaxActiveBlocksPerMultiprocessor(F, 128, 99)");
    t.queued("launch", FUNCTION, LAUNCH).makes("cuLaunchKernel(F, 2x3x4, 5x6x7, 8, S, O, (nil))");
  }

  private static void streams(Table t) {
    t.bound("createStream").gives(STREAM, "cuStreamCreate(1)");
    t.queued("destroyStream").makes("cuStreamDestroy(S)");
    t.queued("isStreamDone").gives(true, "cuStreamQuery(S)");
    t.bound("createEvent", true).gives(EVENT, "cuEventCreate(0)");
    t.bound("createEvent", false).gives(EVENT, "cuEventCreate(2)");
    t.bound("destroyEvent", EVENT).makes("cuEventDestroy(E)");
    t.queued("recordEvent", EVENT).makes("cuEventRecord(E, S)");
    t.queued("waitForEvent", EVENT).makes("cuStreamWaitEvent(S, E, 0)");
    t.bound("isEventDone", EVENT).gives(true, "cuEventQuery(E)");
    t.bound("elapsedMillis", EVENT, OTHER).gives(1.5f, "cuEventElapsedTime(E, O)");
  }

  private static void pools(Table t) {
    t.of(MemoryPools.class);
    String attributes =
        "; cuMemPoolSetAttribute(P, 4, 0xffffffffffffffff); cuMemPoolSetAttribute(P, 3, 0)";
    t.bound("createPool", 7).gives(POOL, "cuMemPoolCreate(1, 0, 1 7)" + attributes);
    t.bound("destroyPool", POOL).makes("cuMemPoolDestroy(P)");
    t.queued("allocateFromPool", POOL, BYTES).gives(ADDRESS, "cuMemAllocFromPoolAsync(B, P, S)");
    t.queued("freeToPool", ADDRESS).makes("cuMemFreeAsync(A, S)");
    t.queued("settleFrees").gives(true, "cuStreamQuery(S); cuStreamSynchronize(S)");
    t.bound("trimPool", POOL, BYTES).makes("cuMemPoolTrimTo(P, B)");
    t.bound("reservedBytes", POOL).gives(OptionalLong.of(BYTES), "cuMemPoolGetAttribute(P, 5)");
  }

  private static void graphs(Table t, boolean ffm) {
    t.of(Graphs.class);
    t.queued("beginCapture").makes("cuStreamBeginCapture(S, 2)");
    t.queued("endCapture").gives(GRAPH, "cuStreamEndCapture(S)");
    t.bound("destroyGraph", GRAPH).makes("cuGraphDestroy(G)");
    t.bound("instantiate", GRAPH).gives(EXECUTABLE, "cuGraphInstantiateWithFlags(G, 0)");
    t.queued("launchGraph", EXECUTABLE).makes("cuGraphLaunch(X, S)");
    t.bound("destroyExecutable", EXECUTABLE).makes("cuGraphExecDestroy(X)");
    if (ffm) {
      t.bound("tryUpdate", EXECUTABLE, GRAPH).gives(true, "cuGraphExecUpdate(X, G)");
      t.of(GraphLoops.class);
      t.queued("beginLoopCapture")
          .gives(
              new GraphLoops.Loop(GRAPH, 0x8000000008L),
              "cuGraphCreate(0); cuGraphConditionalHandleCreate(G, C, 1, 1);"
                  + " cuGraphAddNode(G, (nil), 0, 13 {0x8000000008, 1, 1, C});"
                  + " cuStreamBeginCaptureToGraph(S, 0xd00000000d, (nil), (nil), 0, 2)");
      t.queued("endLoopCapture").makes("cuStreamEndCapture(S)");
    }
  }

  private static void otherFeatures(Table t, boolean ffm) {
    t.of(CooperativeLauncher.class);
    t.queued("launchCooperative", FUNCTION, LAUNCH)
        .makes("cuLaunchCooperativeKernel(F, 2x3x4, 5x6x7, 8, S, O)");
    t.of(ContextLimits.class);
    t.bound("limit", DeviceLimit.PRINTF_BYTES).gives(BYTES, "cuCtxGetLimit(1)");
    t.bound("setLimit", DeviceLimit.STACK_BYTES, 4096L).makes("cuCtxSetLimit(0, 4096)");
    t.bound("setLimit", DeviceLimit.MALLOC_HEAP_BYTES, BYTES).makes("cuCtxSetLimit(2, B)");
    t.of(StreamPriorities.class);
    t.bound("greatestPriority").gives(-5, "cuCtxGetStreamPriorityRange()");
    t.bound("createPriorityStream", -2).gives(STREAM, "cuStreamCreateWithPriority(1, -2)");
    t.of(PeerCopies.class);
    t.queued("copyFromPeer", ADDRESS, MODULE, OTHER, BYTES)
        .makes("cuMemcpyPeerAsync(A, C, O, M, B, S)");
    t.of(AddressChecks.class);
    t.bound("isDeviceAddress", ADDRESS).gives(true, "cuPointerGetAttribute(3, A)");
    t.of(MappedMemory.class);
    t.bound("deviceAddress", HOST).gives(ADDRESS, "cuMemHostGetDevicePointer(0x4000000400, 0)");
    t.of(GraphBranches.class);
    String edge =
        "cuEventCreate(2); cuEventRecord(E, %s); cuStreamWaitEvent(%s, E, 0); cuEventDestroy(E)";
    t.queued("fork", OTHER).makes(edge.formatted("S", "O"));
    t.queued("join", OTHER).makes(edge.formatted("O", "S"));
    t.of(RowCopies.class);
    RowCopies.Shape rows = new RowCopies.Shape(BYTES, 10, 11, 12);
    t.queued("copyRowsToDevice", ADDRESS, HOST, 3L, rows)
        .makes("cuMemcpy2DAsync(host 0x4000000403 by 11 to device A by 12, 10 x B, S)");
    t.queued("copyRowsToHost", ADDRESS, HOST, 3L, rows)
        .makes("cuMemcpy2DAsync(device A by 11 to host 0x4000000403 by 12, 10 x B, S)");
    t.queued("copyRowsOnDevice", ADDRESS, OTHER, rows)
        .makes("cuMemcpy2DAsync(device O by 11 to device A by 12, 10 x B, S)");
    if (ffm) {
      t.of(ClusterLauncher.class);
      String launch = "cuLaunchKernelEx(F, 2x3x4, 5x6x7, 8, S, O, (nil)); cluster 2x1x4";
      Dim3 cluster = new Dim3(2, 1, 4);
      t.queued("launchInClusters", FUNCTION, LAUNCH, cluster, false).makes(launch);
      t.queued("launchInClusters", FUNCTION, LAUNCH, cluster, true)
          .makes(launch + "; cooperative 1");
      t.of(DependentLauncher.class);
      t.queued("launchDependent", FUNCTION, LAUNCH, cluster).makes(launch + "; dependent 1");
      t.of(ClusterOccupancy.class);
      t.bound("residentClusters", FUNCTION, 128, 99, cluster)
          .gives(15, "cuOccupancyMaxActiveClusters(F, 128, 99, 2x1x4)");
      t.of(TensorMaps.class);
      var tensor =
          new TensorMaps.Tiled(
              9,
              ADDRESS,
              new long[] {64, 1L << 31},
              new long[] {2, BYTES},
              new long[] {32, 8},
              new long[] {1, 4},
              3,
              2,
              true);
      byte[] map = new byte[TensorMaps.BYTES];
      Arrays.fill(map, (byte) 7);
      t.bound("encodeTiled", tensor)
          .gives(
              map, "cuTensorMapEncodeTiled(9, 2, A, 64x2147483648 by B, 32x8 by 1x4, 0, 3, 2, 1)");
    }
  }

  private static final class Table {
    private final List<DriverCall> calls = new ArrayList<>();
    private Class<?> type;
    private String method;
    private List<Object> arguments;

    void of(Class<?> next) {
      type = next;
    }

    Table call(String name, Object... values) {
      method = name;
      arguments = new ArrayList<>(List.of(values));
      return this;
    }

    /** The method's first parameter is a context. */
    Table bound(String name, Object... values) {
      call(name, values).arguments.addFirst(CONTEXT);
      return this;
    }

    /** The method's first parameters are a context and a stream. */
    Table queued(String name, Object... values) {
      bound(name, values).arguments.add(1, STREAM);
      return this;
    }

    void gives(Object result, String seen) {
      calls.add(new DriverCall(type, method, arguments, result, seen));
    }

    void makes(String seen) {
      gives(NOTHING, seen);
    }
  }
}
