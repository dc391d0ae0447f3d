package dev.warpjar.backend.ffm;

import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.ClusterOccupancy;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.spi.TensorMaps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every driver function that this backend binds: its exported name and its number of parameters.
 *
 * <p>The name is the one that CUDA 12.0's {@code cuda.h} selects. Later drivers keep exporting it
 * with the same meaning, whereas the name without a suffix is often a 32-bit ancestor.
 */
enum DriverSymbol {
  INIT("cuInit", 1),
  DRIVER_GET_VERSION("cuDriverGetVersion", 1),

  DEVICE_GET_COUNT("cuDeviceGetCount", 1),
  DEVICE_GET("cuDeviceGet", 2),
  DEVICE_GET_NAME("cuDeviceGetName", 3),
  // Since 11.4, though the header selects it only from 13.0. It tells MIG instances apart.
  DEVICE_GET_UUID("cuDeviceGetUuid_v2", 2),
  DEVICE_TOTAL_MEM("cuDeviceTotalMem_v2", 2),
  DEVICE_GET_ATTRIBUTE("cuDeviceGetAttribute", 3),

  PRIMARY_CTX_RETAIN("cuDevicePrimaryCtxRetain", 2),
  PRIMARY_CTX_RELEASE("cuDevicePrimaryCtxRelease_v2", 1),
  CTX_PUSH_CURRENT("cuCtxPushCurrent_v2", 1),
  CTX_POP_CURRENT("cuCtxPopCurrent_v2", 1),
  THREAD_EXCHANGE_CAPTURE_MODE("cuThreadExchangeStreamCaptureMode", 1),

  MEM_ALLOC("cuMemAlloc_v2", 2),
  MEM_FREE("cuMemFree_v2", 1),
  MEM_GET_INFO("cuMemGetInfo_v2", 2),
  MEM_HOST_ALLOC("cuMemHostAlloc", 3),
  MEM_FREE_HOST("cuMemFreeHost", 1),
  MEMCPY_HTOD_ASYNC("cuMemcpyHtoDAsync_v2", 4),
  MEMCPY_DTOH_ASYNC("cuMemcpyDtoHAsync_v2", 4),
  MEMCPY_DTOD_ASYNC("cuMemcpyDtoDAsync_v2", 4),
  MEMSET_D8_ASYNC("cuMemsetD8Async", 4),
  MEMSET_D16_ASYNC("cuMemsetD16Async", 4),
  MEMSET_D32_ASYNC("cuMemsetD32Async", 4),
  MEMSET_D2D32_ASYNC("cuMemsetD2D32Async", 6),

  MODULE_LOAD_DATA_EX("cuModuleLoadDataEx", 5),
  MODULE_UNLOAD("cuModuleUnload", 1),
  MODULE_GET_FUNCTION("cuModuleGetFunction", 3),
  MODULE_GET_GLOBAL("cuModuleGetGlobal_v2", 4),
  FUNC_GET_ATTRIBUTE("cuFuncGetAttribute", 3),
  FUNC_SET_ATTRIBUTE("cuFuncSetAttribute", 3),
  OCCUPANCY_MAX_ACTIVE_BLOCKS("cuOccupancyMaxActiveBlocksPerMultiprocessor", 4),
  LAUNCH_KERNEL("cuLaunchKernel", 11),

  STREAM_CREATE("cuStreamCreate", 2),
  STREAM_DESTROY("cuStreamDestroy_v2", 1),
  STREAM_QUERY("cuStreamQuery", 1),
  STREAM_SYNCHRONIZE("cuStreamSynchronize", 1),
  STREAM_WAIT_EVENT("cuStreamWaitEvent", 3),
  EVENT_CREATE("cuEventCreate", 2),
  EVENT_DESTROY("cuEventDestroy_v2", 1),
  EVENT_RECORD("cuEventRecord", 2),
  EVENT_QUERY("cuEventQuery", 1),
  EVENT_SYNCHRONIZE("cuEventSynchronize", 1),
  // Its _v2 arrived only in 12.8.
  EVENT_ELAPSED_TIME("cuEventElapsedTime", 3),

  LAUNCH_COOPERATIVE_KERNEL("cuLaunchCooperativeKernel", 10, CooperativeLauncher.class),
  LAUNCH_KERNEL_EX("cuLaunchKernelEx", 4, ClusterLauncher.class),
  OCCUPANCY_MAX_ACTIVE_CLUSTERS("cuOccupancyMaxActiveClusters", 3, ClusterOccupancy.class),
  TENSOR_MAP_ENCODE_TILED("cuTensorMapEncodeTiled", 12, TensorMaps.class),
  CTX_GET_STREAM_PRIORITY_RANGE("cuCtxGetStreamPriorityRange", 2, StreamPriorities.class),
  STREAM_CREATE_WITH_PRIORITY("cuStreamCreateWithPriority", 3, StreamPriorities.class),
  CTX_GET_LIMIT("cuCtxGetLimit", 2, ContextLimits.class),
  CTX_SET_LIMIT("cuCtxSetLimit", 2, ContextLimits.class),
  MEMCPY_2D_ASYNC("cuMemcpy2DAsync_v2", 2, RowCopies.class),
  MEMCPY_PEER_ASYNC("cuMemcpyPeerAsync", 6, PeerCopies.class),
  POINTER_GET_ATTRIBUTE("cuPointerGetAttribute", 3, AddressChecks.class),
  MEM_HOST_GET_DEVICE_POINTER("cuMemHostGetDevicePointer_v2", 3, MappedMemory.class),

  MEM_POOL_CREATE("cuMemPoolCreate", 2, MemoryPools.class),
  MEM_POOL_DESTROY("cuMemPoolDestroy", 1, MemoryPools.class),
  MEM_POOL_SET_ATTRIBUTE("cuMemPoolSetAttribute", 3, MemoryPools.class),
  MEM_POOL_GET_ATTRIBUTE("cuMemPoolGetAttribute", 3, MemoryPools.class),
  MEM_POOL_TRIM_TO("cuMemPoolTrimTo", 2, MemoryPools.class),
  MEM_ALLOC_FROM_POOL_ASYNC("cuMemAllocFromPoolAsync", 4, MemoryPools.class),
  MEM_FREE_ASYNC("cuMemFreeAsync", 2, MemoryPools.class),

  STREAM_BEGIN_CAPTURE("cuStreamBeginCapture_v2", 2, Graphs.class),
  STREAM_END_CAPTURE("cuStreamEndCapture", 2, Graphs.class),
  GRAPH_DESTROY("cuGraphDestroy", 1, Graphs.class),
  GRAPH_INSTANTIATE_WITH_FLAGS("cuGraphInstantiateWithFlags", 3, Graphs.class),
  GRAPH_EXEC_UPDATE("cuGraphExecUpdate_v2", 3, Graphs.class),
  GRAPH_LAUNCH("cuGraphLaunch", 2, Graphs.class),
  GRAPH_EXEC_DESTROY("cuGraphExecDestroy", 1, Graphs.class),

  // Since 12.3. From 13.0 the header selects a cuGraphAddNode_v2, which has one more parameter.
  GRAPH_CREATE("cuGraphCreate", 2, GraphLoops.class),
  GRAPH_CONDITIONAL_HANDLE_CREATE("cuGraphConditionalHandleCreate", 5, GraphLoops.class),
  GRAPH_ADD_NODE("cuGraphAddNode", 5, GraphLoops.class),
  STREAM_BEGIN_CAPTURE_TO_GRAPH("cuStreamBeginCaptureToGraph", 6, GraphLoops.class),

  // Since 12.3.
  GRAPH_CLONE("cuGraphClone", 2, GraphTiming.class),
  GRAPH_GET_NODES("cuGraphGetNodes", 3, GraphTiming.class),
  GRAPH_GET_EDGES("cuGraphGetEdges_v2", 5, GraphTiming.class),
  GRAPH_REMOVE_DEPENDENCIES("cuGraphRemoveDependencies_v2", 5, GraphTiming.class),
  GRAPH_ADD_DEPENDENCIES("cuGraphAddDependencies_v2", 5, GraphTiming.class),
  GRAPH_ADD_EVENT_RECORD_NODE("cuGraphAddEventRecordNode", 5, GraphTiming.class),
  GRAPH_NODE_GET_TYPE("cuGraphNodeGetType", 2, GraphTiming.class),
  GRAPH_KERNEL_NODE_GET_PARAMS("cuGraphKernelNodeGetParams_v2", 2, GraphTiming.class),
  FUNC_GET_NAME("cuFuncGetName", 2, GraphTiming.class),
  KERNEL_GET_NAME("cuKernelGetName", 2, GraphTiming.class);

  /** Whether a driver without the symbol is refused, or only lacks a feature. */
  enum Need {
    REQUIRED,
    OPTIONAL
  }

  final String exportedName;

  /** The name in NVIDIA's manual, which has no version. */
  final String documentedName;

  final int parameterCount;
  final Need need;

  /**
   * Whether another library's capture in global mode may forbid the call. CUDA has no list of those
   * calls, so this is true of all that do more than queue work.
   */
  final boolean disturbsCaptures;

  /** The optional feature that a driver without this symbol lacks. */
  final @Nullable Class<?> feature;

  DriverSymbol(String exportedName, int parameterCount) {
    this(exportedName, parameterCount, null);
  }

  DriverSymbol(String exportedName, int parameterCount, @Nullable Class<?> feature) {
    this.exportedName = exportedName;
    this.documentedName = documentedName(exportedName);
    this.parameterCount = parameterCount;
    this.need = feature == null ? Need.REQUIRED : Need.OPTIONAL;
    this.feature = feature;
    this.disturbsCaptures = !onlyQueues(exportedName);
  }

  private static boolean onlyQueues(String exportedName) {
    return exportedName.startsWith("cuLaunch")
        || exportedName.startsWith("cuMemcpy")
        || exportedName.startsWith("cuMemset")
        || exportedName.equals("cuGraphLaunch")
        || exportedName.equals("cuEventRecord")
        || exportedName.equals("cuStreamWaitEvent");
  }

  static String documentedName(String exportedName) {
    int suffix = exportedName.indexOf('_');
    return suffix < 0 ? exportedName : exportedName.substring(0, suffix);
  }

  static List<String> requiredNames() {
    List<String> names = new ArrayList<>();
    for (DriverSymbol symbol : values()) {
      if (symbol.need == Need.REQUIRED) {
        names.add(symbol.exportedName);
      }
    }
    return names;
  }
}
