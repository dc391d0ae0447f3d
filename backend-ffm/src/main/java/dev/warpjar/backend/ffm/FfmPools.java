package dev.warpjar.backend.ffm;

import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.MemoryPools;
import java.util.OptionalLong;

/** Stream-ordered pools. */
record FfmPools(Libcuda cuda) implements MemoryPools {
  // The offsets in CUmemPoolProps.
  private static final int ALLOCATION_TYPE = 0;
  private static final int LOCATION_TYPE = 8;
  private static final int LOCATION_ID = 12;

  @Override
  public long createPool(long context, int ordinal) {
    long pool;
    try (Scratch properties = Scratch.zeroed()) {
      properties.putInt(ALLOCATION_TYPE, CudaConstants.MEM_ALLOCATION_TYPE_PINNED);
      properties.putInt(LOCATION_TYPE, CudaConstants.MEM_LOCATION_TYPE_DEVICE);
      properties.putInt(LOCATION_ID, ordinal);
      pool = cuda.fetch(context, DriverSymbol.MEM_POOL_CREATE, properties.address(0));
    }
    try {
      set(context, pool, CudaConstants.POOL_RELEASE_THRESHOLD, -1);
      set(context, pool, CudaConstants.POOL_ALLOW_INTERNAL_DEPENDENCIES, 0);
      return pool;
    } catch (DriverException e) {
      destroyPool(context, pool);
      throw e;
    }
  }

  private void set(long context, long pool, int attribute, long value) {
    try (Scratch cell = Scratch.borrow()) {
      cell.putLong(0, value);
      cuda.call(context, DriverSymbol.MEM_POOL_SET_ATTRIBUTE, pool, attribute, cell.address(0));
    }
  }

  @Override
  public void destroyPool(long context, long pool) {
    cuda.call(context, DriverSymbol.MEM_POOL_DESTROY, pool);
  }

  @Override
  public long allocateFromPool(long context, long stream, long pool, long bytes) {
    return cuda.fetch(context, DriverSymbol.MEM_ALLOC_FROM_POOL_ASYNC, bytes, pool, stream);
  }

  @Override
  public void freeToPool(long context, long stream, long address) {
    cuda.call(context, DriverSymbol.MEM_FREE_ASYNC, address, stream);
  }

  @Override
  public OptionalLong reservedBytes(long context, long pool) {
    try (Scratch bytes = Scratch.borrow()) {
      cuda.call(
          context,
          DriverSymbol.MEM_POOL_GET_ATTRIBUTE,
          pool,
          CudaConstants.POOL_RESERVED_BYTES,
          bytes.address(0));
      return OptionalLong.of(bytes.getLong(0));
    }
  }

  @Override
  public boolean settleFrees(long context, long stream) {
    return cuda.poll(context, DriverSymbol.STREAM_QUERY, stream)
        && cuda.poll(context, DriverSymbol.STREAM_SYNCHRONIZE, stream);
  }

  @Override
  public void trimPool(long context, long pool, long keptBytes) {
    cuda.call(context, DriverSymbol.MEM_POOL_TRIM_TO, pool, keptBytes);
  }
}
