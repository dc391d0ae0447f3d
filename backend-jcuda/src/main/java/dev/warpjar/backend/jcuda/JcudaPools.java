package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.jcuda.Calls.call;

import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.MemoryPools;
import java.util.OptionalLong;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemPoolProps;
import jcuda.driver.CUmemoryPool;
import jcuda.driver.JCudaDriver;

/** Stream-ordered pools. */
record JcudaPools(DirectCalls direct) implements MemoryPools {
  @Override
  public long createPool(long context, int ordinal) {
    CUmemPoolProps properties = new CUmemPoolProps();
    properties.allocType = CudaConstants.MEM_ALLOCATION_TYPE_PINNED;
    properties.location = new CUmemLocation(CudaConstants.MEM_LOCATION_TYPE_DEVICE, ordinal);
    CUmemoryPool created = new CUmemoryPool();
    call(context, "cuMemPoolCreate", () -> JCudaDriver.cuMemPoolCreate(created, properties));
    long pool = Handles.valueOf(created);
    try {
      direct.setPoolAttribute(context, pool, CudaConstants.POOL_RELEASE_THRESHOLD, -1);
      direct.setPoolAttribute(context, pool, CudaConstants.POOL_ALLOW_INTERNAL_DEPENDENCIES, 0);
      return pool;
    } catch (DriverException e) {
      destroyPool(context, pool);
      throw e;
    }
  }

  @Override
  public void destroyPool(long context, long pool) {
    call(context, "cuMemPoolDestroy", () -> JCudaDriver.cuMemPoolDestroy(pool(pool)));
  }

  @Override
  public long allocateFromPool(long context, long stream, long pool, long bytes) {
    return HotCall.allocate(context, stream, pool, bytes);
  }

  @Override
  public void freeToPool(long context, long stream, long address) {
    HotCall.queue(HotCall.Kind.FREE, context, stream, address);
  }

  @Override
  public OptionalLong reservedBytes(long context, long pool) {
    return OptionalLong.of(direct.poolAttribute(context, pool, CudaConstants.POOL_RESERVED_BYTES));
  }

  @Override
  public boolean settleFrees(long context, long stream) {
    return HotCall.poll(HotCall.Kind.STREAM_QUERY, context, stream)
        && HotCall.poll(HotCall.Kind.STREAM_SYNCHRONIZE, context, stream);
  }

  @Override
  public void trimPool(long context, long pool, long keptBytes) {
    call(context, "cuMemPoolTrimTo", () -> JCudaDriver.cuMemPoolTrimTo(pool(pool), keptBytes));
  }

  private static CUmemoryPool pool(long handle) {
    return Handles.set(new CUmemoryPool(), handle);
  }
}
