package dev.warpjar.runtime.memory;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.OptionalLong;

/** Where a pool's blocks come from, and go back to. Call it inside the context's gate. */
sealed interface BlockSource {
  static BlockSource create(Streams streams) {
    Context context = streams.context;
    if (!context.caps.supports(DeviceFeature.MEMORY_POOLS)) {
      return new Plain(context);
    }
    MemoryPools pools = context.driver.feature(MemoryPools.class).orElseThrow();
    WorkQueue queue = streams.newInternal();
    try {
      long handle = LongCalls.get(() -> pools.createPool(context.handle, context.caps.ordinal()));
      return new Pooled(context, pools, handle, queue);
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  /** Returns memory that any stream may use at once. */
  long allocate(long bytes);

  /** Takes back memory that no work uses. */
  void free(long address);

  default OptionalLong reservedBytes() {
    return OptionalLong.empty();
  }

  /** Has the driver let go of what was freed, beyond an amount. */
  default void trim(long keptBytes) {}

  default void destroy() {}

  /** The driver's ordinary allocator, whose free waits for the whole device. */
  record Plain(Context context) implements BlockSource {
    @Override
    public long allocate(long bytes) {
      return LongCalls.get(() -> context.driver.allocate(context.handle, bytes));
    }

    @Override
    public void free(long address) {
      LongCalls.run(() -> context.driver.free(context.handle, address));
    }
  }

  /** One of the driver's pools, on a stream that holds nothing else and so never waits. */
  record Pooled(Context context, MemoryPools pools, long handle, WorkQueue queue)
      implements BlockSource {
    @Override
    public long allocate(long bytes) {
      long address;
      Fence allocated;
      queue.begin();
      try {
        long stream = queue.handle();
        address =
            LongCalls.get(() -> pools.allocateFromPool(context.handle, stream, handle, bytes));
        allocated = new Fence(queue, queue.position());
      } finally {
        queue.end();
      }
      allocated.awaitUninterruptibly();
      return address;
    }

    @Override
    public void free(long address) {
      if (queue.tryBeginOwnWork()) {
        try {
          pools.freeToPool(context.handle, queue.handle(), address);
        } finally {
          queue.end();
        }
      }
    }

    @Override
    public OptionalLong reservedBytes() {
      return pools.reservedBytes(context.handle, handle);
    }

    @Override
    public void trim(long keptBytes) {
      queue.begin(); // Keeps other threads from making the stream busy again.
      try {
        long stream = queue.handle();
        Backoff.awaitUninterruptibly(() -> context.driver.isStreamDone(context.handle, stream));
        boolean _ = pools.settleFrees(context.handle, stream);
        LongCalls.run(() -> pools.trimPool(context.handle, handle, keptBytes));
      } finally {
        queue.end();
      }
    }

    @Override
    public void destroy() {
      queue.drain();
      queue.close();
      LongCalls.run(() -> pools.destroyPool(context.handle, handle));
    }
  }
}
