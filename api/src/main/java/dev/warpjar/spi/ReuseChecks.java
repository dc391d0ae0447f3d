package dev.warpjar.spi;

/**
 * The optional feature of a driver that finds memory bugs. Warpjar keeps the blocks that it has
 * allocated and gives each to one array after another, which would hide a use after close, an
 * overrun and a read before a write. With this feature the driver is told of each array.
 *
 * <p>Both methods take effect at the current point of a stream, or at once for {@link #AT_ONCE}. A
 * block is freed only after its last use has been ended, which may still be queued on the stream
 * that frees it.
 */
public interface ReuseChecks {
  /** In place of a stream, when no queued work uses the block. */
  long AT_ONCE = 0;

  /**
   * Starts an array in a block from {@link Driver#allocate} or {@link
   * MemoryPools#allocateFromPool}, with undefined content. It may fail with {@code OUT_OF_MEMORY}.
   *
   * @param bytes the array's size, at most the block's
   * @return the array's address, aligned to 256 bytes. It need not be the block's, so that a
   *     pointer to an earlier array can be told from it
   */
  long beginUse(long context, long stream, long block, long bytes);

  /** Ends the array at an address that {@link #beginUse} returned. */
  void endUse(long context, long stream, long address);
}
