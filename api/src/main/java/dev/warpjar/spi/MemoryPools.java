package dev.warpjar.spi;

import java.util.OptionalLong;

/**
 * The optional feature of allocating and freeing in stream order. Without it Warpjar uses {@link
 * Driver#allocate}. Warpjar keeps the budget and counts what is used.
 */
public interface MemoryPools {
  /**
   * Creates a private pool: {@code cuMemPoolCreate}. It should keep its memory until it is trimmed,
   * and never make one stream wait for another in order to reuse memory.
   */
  long createPool(long context, int ordinal);

  /** Destroys a pool. What it has handed out stays valid until freed: {@code cuMemPoolDestroy}. */
  void destroyPool(long context, long pool);

  /**
   * Returns the address of memory, aligned to 256 bytes, that work may use from this point of the
   * stream on: {@code cuMemAllocFromPoolAsync}.
   */
  long allocateFromPool(long context, long stream, long pool, long bytes);

  /** Queues the return of memory to its pool, on any stream: {@code cuMemFreeAsync}. */
  void freeToPool(long context, long stream, long address);

  /**
   * Returns the device memory that the pool holds, used or not, if the backend can tell: {@code
   * CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT}.
   */
  OptionalLong reservedBytes(long context, long pool);

  /**
   * If all of a stream's work has ended, makes its frees count for {@link #trimPool} and returns
   * true. CUDA counts them only after {@code cuStreamSynchronize}, not after a query.
   */
  default boolean settleFrees(long context, long stream) {
    return true;
  }

  /**
   * Gives back unused memory beyond an amount, that of frees which a poll has shown to be done and
   * {@link #settleFrees} has settled included: {@code cuMemPoolTrimTo}.
   */
  void trimPool(long context, long pool, long keptBytes);
}
