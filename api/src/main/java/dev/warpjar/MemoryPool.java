package dev.warpjar;

import dev.warpjar.runtime.memory.Pool;
import org.jspecify.annotations.Nullable;

/**
 * Device memory that is kept for reuse, within a budget. An array from a pool is usable on any
 * stream; {@link #on} allocates in one stream's order instead.
 *
 * <p>A pool keeps what closed arrays held until it is {@linkplain #trim trimmed}, or until another
 * of the device's pools runs out of memory, so a loop that allocates and closes makes no driver
 * call. Beyond 256 MiB it keeps at most twice what its arrays have needed at once.
 */
public final class MemoryPool extends Allocator implements AutoCloseable {
  final Device device;
  final Pool pool;

  MemoryPool(Device device, Pool pool) {
    this.device = device;
    this.pool = pool;
  }

  /** What {@link #on} returns. */
  static final class Ordered extends Allocator {
    private final MemoryPool source;
    private final DeviceStream stream;

    private Ordered(MemoryPool source, DeviceStream stream) {
      this.source = source;
      this.stream = stream;
    }

    @Override
    MemoryPool source() {
      return source;
    }

    @Override
    @Nullable DeviceStream order() {
      return stream;
    }
  }

  @Override
  MemoryPool source() {
    return this;
  }

  /**
   * Returns an allocator whose arrays exist from the current point of a stream on. They reuse the
   * memory of arrays that were closed on that stream while its work is still queued, so a loop can
   * run far ahead of the device in constant memory. Another stream must wait for an event of this
   * one before it uses such an array.
   *
   * @throws IllegalArgumentException if the stream is another device's
   */
  @SuppressWarnings("ReferenceEquality")
  public Allocator on(DeviceStream stream) {
    if (stream.device() != device) {
      throw new IllegalArgumentException(
          "The pool and the stream belong to different Devices. Take both from one.");
    }
    return new Ordered(this, stream);
  }

  /** Returns the limit of {@link #usedBytes}, which is {@link Long#MAX_VALUE} if none was set. */
  public long budgetBytes() {
    return pool.budget();
  }

  /** Returns the size of the open arrays, and of closed ones that could not be handed back yet. */
  public long usedBytes() {
    return pool.usedBytes();
  }

  /**
   * Returns the device memory that the pool holds, used or not. The driver reserves it in large
   * steps, so it can exceed the budget. A backend that cannot tell gives {@link #usedBytes}.
   */
  public long reservedBytes() {
    return pool.reservedBytes();
  }

  /** Gives the unused memory back to the driver, for other libraries and processes. */
  public void trim() {
    trim(0);
  }

  /** As {@link #trim()}, but stops when this much is left reserved. */
  public void trim(long keptBytes) {
    pool.trim(Math.max(0, keptBytes));
  }

  /**
   * Refuses further allocations. Open arrays stay valid, and the memory goes back to the driver
   * after the last of them. On {@link Device#pool} it does nothing.
   */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public void close() {
    if (this != device.pool()) {
      pool.close();
    }
  }
}
