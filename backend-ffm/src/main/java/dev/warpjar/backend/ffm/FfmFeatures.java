package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.common.CudaConstants.POINTER_ATTRIBUTE_DEVICE_POINTER;
import static dev.warpjar.backend.common.CudaConstants.STREAM_NON_BLOCKING;
import static dev.warpjar.backend.ffm.DriverSymbol.CTX_GET_LIMIT;
import static dev.warpjar.backend.ffm.DriverSymbol.CTX_GET_STREAM_PRIORITY_RANGE;
import static dev.warpjar.backend.ffm.DriverSymbol.CTX_SET_LIMIT;
import static dev.warpjar.backend.ffm.DriverSymbol.LAUNCH_COOPERATIVE_KERNEL;
import static dev.warpjar.backend.ffm.DriverSymbol.MEMCPY_PEER_ASYNC;
import static dev.warpjar.backend.ffm.DriverSymbol.MEM_HOST_GET_DEVICE_POINTER;
import static dev.warpjar.backend.ffm.DriverSymbol.POINTER_GET_ATTRIBUTE;
import static dev.warpjar.backend.ffm.DriverSymbol.STREAM_CREATE_WITH_PRIORITY;

import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.StreamPriorities;
import java.lang.foreign.MemorySegment;

/** The optional features that are a plain call or two each. */
record FfmFeatures(Libcuda cuda)
    implements CooperativeLauncher,
        StreamPriorities,
        PeerCopies,
        AddressChecks,
        MappedMemory,
        ContextLimits {
  @Override
  public long limit(long context, DeviceLimit limit) {
    return cuda.fetch(context, CTX_GET_LIMIT, limit.code());
  }

  @Override
  public void setLimit(long context, DeviceLimit limit, long bytes) {
    cuda.call(context, CTX_SET_LIMIT, limit.code(), bytes);
  }

  @Override
  public void launchCooperative(long context, long stream, long function, KernelLaunch launch) {
    cuda.launch(context, LAUNCH_COOPERATIVE_KERNEL, stream, function, launch);
  }

  @Override
  public int greatestPriority(long context) {
    try (Scratch range = Scratch.borrow()) {
      cuda.call(context, CTX_GET_STREAM_PRIORITY_RANGE, range.address(0), range.address(4));
      return range.getInt(4);
    }
  }

  @Override
  public long createPriorityStream(long context, int priority) {
    return cuda.fetch(context, STREAM_CREATE_WITH_PRIORITY, STREAM_NON_BLOCKING, priority);
  }

  @Override
  public void copyFromPeer(
      long context, long stream, long destination, long sourceContext, long source, long bytes) {
    cuda.call(
        context, MEMCPY_PEER_ASYNC, destination, context, source, sourceContext, bytes, stream);
  }

  @Override
  public long deviceAddress(long context, MemorySegment pinned) {
    return cuda.fetch(context, MEM_HOST_GET_DEVICE_POINTER, pinned.address(), 0);
  }

  @Override
  public boolean isDeviceAddress(long context, long address) {
    try (Scratch unread = Scratch.borrow()) {
      return cuda.ask(
          context,
          POINTER_GET_ATTRIBUTE,
          DriverCodes.INVALID_VALUE,
          unread.address(0),
          POINTER_ATTRIBUTE_DEVICE_POINTER,
          address);
    }
  }
}
