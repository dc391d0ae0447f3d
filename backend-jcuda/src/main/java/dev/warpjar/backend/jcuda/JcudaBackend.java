package dev.warpjar.backend.jcuda;

import dev.warpjar.backend.common.LibcudaBackend;
import dev.warpjar.backend.common.UnusableException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The backend for programs that already use JCuda.
 *
 * <p>JCuda links to the driver once, for the life of the JVM, and a failure is as final. So the
 * probe examines the driver directly, and touches JCuda only when the driver is known to work.
 */
public final class JcudaBackend extends LibcudaBackend {
  /** Called by {@link java.util.ServiceLoader}. */
  public JcudaBackend() {}

  @Override
  public String name() {
    return "jcuda";
  }

  @Override
  public int priority() {
    return 50;
  }

  @Override
  @SuppressWarnings("restricted")
  protected SymbolLookup load(String library, Arena arena) {
    return SymbolLookup.libraryLookup(library, arena);
  }

  @Override
  @SuppressWarnings("restricted")
  protected MethodHandle link(FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(signature);
  }

  /** JCuda binds each of these at its first call, and an absent one would end the process. */
  @Override
  protected List<String> requiredSymbols() {
    return List.of(
        """
        cuDeviceGetCount cuDeviceGet cuDeviceGetName cuDeviceGetUuid_v2 cuDeviceTotalMem_v2
        cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuDevicePrimaryCtxRelease_v2
        cuCtxPushCurrent_v2 cuCtxPopCurrent_v2 cuMemAlloc_v2 cuMemFree_v2 cuMemGetInfo_v2
        cuMemHostAlloc cuMemFreeHost cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2 cuMemcpyDtoDAsync_v2
        cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async cuMemsetD2D32Async cuModuleLoadDataEx
        cuModuleUnload cuModuleGetFunction cuModuleGetGlobal_v2 cuFuncGetAttribute
        cuFuncSetAttribute cuOccupancyMaxActiveBlocksPerMultiprocessor cuLaunchKernel cuStreamCreate
        cuStreamDestroy_v2 cuStreamQuery cuStreamWaitEvent cuEventCreate cuEventDestroy_v2
        cuEventRecord cuEventQuery cuStreamSynchronize cuEventSynchronize cuEventElapsedTime
        cuThreadExchangeStreamCaptureMode
        """
            .split("\\s+"));
  }

  @Override
  protected Driver bind(SymbolLookup symbols, CudaVersion version) throws UnusableException {
    JniLibrary.load();
    Offers offers = new Offers(symbols, new HashMap<>());
    DirectCalls direct = new DirectCalls(symbols);
    JcudaFeatures plain = new JcudaFeatures();
    offers.add(CooperativeLauncher.class, plain, "cuLaunchCooperativeKernel");
    offers.add(
        StreamPriorities.class, plain, "cuCtxGetStreamPriorityRange", "cuStreamCreateWithPriority");
    offers.add(ContextLimits.class, plain, "cuCtxGetLimit", "cuCtxSetLimit");
    offers.add(PeerCopies.class, plain, "cuMemcpyPeerAsync");
    offers.add(AddressChecks.class, plain, "cuPointerGetAttribute");
    offers.add(MappedMemory.class, plain, "cuMemHostGetDevicePointer_v2");
    offers.add(RowCopies.class, new JcudaRowCopies(), "cuMemcpy2DAsync_v2");
    offers.add(
        MemoryPools.class,
        new JcudaPools(direct),
        "cuMemPoolCreate",
        "cuMemPoolDestroy",
        "cuMemPoolSetAttribute",
        "cuMemPoolGetAttribute",
        "cuMemPoolTrimTo",
        "cuMemAllocFromPoolAsync",
        "cuMemFreeAsync");
    offers.add(
        Graphs.class,
        new JcudaGraphs(),
        "cuStreamBeginCapture_v2",
        "cuStreamEndCapture",
        "cuGraphDestroy",
        "cuGraphInstantiateWithFlags",
        "cuGraphLaunch",
        "cuGraphExecDestroy");
    return new JcudaDriver(version, direct, Map.copyOf(offers.features));
  }

  /** The optional features whose symbols are all there. */
  private record Offers(SymbolLookup symbols, Map<Class<?>, Object> features) {
    <T> void add(Class<T> type, T feature, String... needed) {
      for (String symbol : needed) {
        if (symbols.find(symbol).isEmpty()) {
          return;
        }
      }
      features.put(type, feature);
    }
  }

  @Override
  protected String nativeModules() {
    return "dev.warpjar.backend.jcuda,jcuda";
  }
}
