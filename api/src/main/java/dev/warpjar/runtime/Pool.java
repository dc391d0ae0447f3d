package dev.warpjar.runtime;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.MemoryPools;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A budget, and the driver's pool behind it where there is one.
 *
 * <p>Memory for any stream is allocated on a stream of the pool's own. That holds only allocations
 * and frees of idle memory, so it never waits, and an array's first use can wait for it.
 */
public final class Pool extends Resource {
  private final Budget budget;
  private final boolean listed;
  private final @Nullable Native driverPool;

  private record Native(MemoryPools pools, long handle, WorkQueue queue) {}

  private Pool(Context context, long budget, boolean listed, @Nullable Native driverPool) {
    super(context);
    this.budget = new Budget(budget, context.caps.totalMemoryBytes());
    this.listed = listed;
    this.driverPool = driverPool;
  }

  public static Pool create(Context context, long budget, boolean listed) {
    return context.call(
        () -> {
          Pool pool = new Pool(context, budget, listed, createNative(context));
          context.pools.add(pool);
          return context.resources.add(pool);
        });
  }

  private static @Nullable Native createNative(Context context) {
    if (!context.caps.supports(DeviceFeature.MEMORY_POOLS)) {
      return null;
    }
    MemoryPools pools = context.driver.feature(MemoryPools.class).orElseThrow();
    WorkQueue queue = WorkQueue.internal(context);
    try {
      long handle = LongCalls.get(() -> pools.createPool(context.handle, context.caps.ordinal()));
      return new Native(pools, handle, queue);
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  /** Allocates in a stream's order, or with null for use on any stream at once. */
  public Allocation allocate(@Nullable WorkQueue stream, long bytes, long length, String elements) {
    context.resources.collectSome();
    try {
      return tryAllocate(stream, bytes, length, elements);
    } catch (DeviceOutOfMemoryException e) {
      if (!budget.couldEverFit(bytes)) {
        throw e;
      }
      if (budget.hasRoomFor(bytes)) {
        Reclamation.ofEverything(context);
      } else { // A full budget must not wait for other tenants' work.
        context.resources.reclaim(closed -> closed instanceof Allocation own && own.isFrom(this));
      }
      return tryAllocate(stream, bytes, length, elements);
    }
  }

  private Allocation tryAllocate(
      @Nullable WorkQueue stream, long bytes, long length, String elements) {
    boolean grows = charge(bytes);
    boolean allocated = false;
    try {
      Allocation allocation = new Allocation(this, bytes, length, elements);
      if (driverPool == null || bytes == 0) {
        allocatePlainly(allocation, stream);
      } else if (stream == null || !tryAllocateOn(stream, driverPool, allocation, grows)) {
        allocated = tryAllocateOn(driverPool.queue(), driverPool, allocation, grows);
      }
      allocated = true;
      return allocation;
    } catch (DeviceOutOfMemoryException e) {
      throw outOfMemory(bytes, e);
    } finally {
      if (!allocated) {
        refund(bytes);
      }
    }
  }

  private void allocatePlainly(Allocation allocation, @Nullable WorkQueue stream) {
    if (stream != null) {
      stream.checkUsable();
    }
    long bytes = allocation.deviceBytes();
    context.run(
        () ->
            allocation.place(
                bytes == 0
                    ? 0
                    : LongCalls.get(() -> context.driver.allocate(context.handle, bytes)),
                null));
  }

  /** Returns false if the stream records, since a graph keeps its memory from replay to replay. */
  private boolean tryAllocateOn(
      WorkQueue queue, Native pool, Allocation allocation, boolean grows) {
    queue.begin();
    try {
      if (queue.isRecording()) {
        return false;
      }
      long stream = queue.target();
      long bytes = allocation.deviceBytes();
      // Reuse takes less time than a hand-over to another thread would.
      long address =
          grows
              ? LongCalls.get(
                  () -> pool.pools().allocateFromPool(context.handle, stream, pool.handle(), bytes))
              : pool.pools().allocateFromPool(context.handle, stream, pool.handle(), bytes);
      if (queue == pool.queue()) {
        allocation.usage.prepareUntil(new Fence(queue, queue.position()));
        allocation.place(address, null);
      } else {
        allocation.usage.markFirst(queue);
        allocation.place(address, queue);
      }
      return true;
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }

  /** Takes a share of the budget, and a hold. Returns whether the driver may need more memory. */
  private boolean charge(long bytes) {
    checkUsable();
    boolean grows = budget.charge(bytes);
    if (!usage.tryHold()) {
      budget.refund(bytes);
      throw closedError();
    }
    return grows;
  }

  private void refund(long bytes) {
    budget.refund(bytes);
    usage.release();
  }

  private DeviceOutOfMemoryException outOfMemory(long bytes, DeviceOutOfMemoryException e) {
    return new DeviceOutOfMemoryException(
        "Cannot allocate %d bytes on %s, where %d of %d are free and this pool uses %d."
                .formatted(
                    bytes,
                    context.caps.name(),
                    context.freeMemoryBytes(),
                    context.caps.totalMemoryBytes(),
                    budget.used() - bytes)
            + " Close arrays that are no longer needed, or work in smaller pieces.",
        new DriverException(DriverCodes.OUT_OF_MEMORY, e.call(), e.detail()));
  }

  /** Frees behind the work of the one stream that may still use the memory, if that is open. */
  boolean tryFreeInOrder(Allocation allocation, @Nullable WorkQueue home) {
    if (driverPool == null || allocation.deviceBytes() == 0) {
      return false;
    }
    WorkQueue queue = soleUser(allocation.usage, home);
    if (queue == null || !queue.tryQueueFree(driverPool.pools(), allocation.address())) {
      return false;
    }
    refund(allocation.deviceBytes());
    return true;
  }

  private static @Nullable WorkQueue soleUser(Usage usage, @Nullable WorkQueue home) {
    if (home != null && usage.isUsedOnlyOn(home)) {
      return home; // Without taking its lock to ask whether it is busy.
    }
    List<WorkQueue> busy = usage.busyQueues();
    return busy.isEmpty() ? home : busy.size() == 1 ? busy.getFirst() : null;
  }

  /** Frees memory that no queued work uses. */
  void free(long address, long bytes) {
    try {
      if (bytes > 0
          && (driverPool == null
              || !driverPool.queue().tryQueueFree(driverPool.pools(), address))) {
        LongCalls.run(() -> context.driver.free(context.handle, address));
      }
    } finally {
      refund(bytes);
    }
  }

  public long budget() {
    return budget.limit;
  }

  public long usedBytes() {
    context.resources.collect();
    return budget.used();
  }

  public long reservedBytes() {
    checkUsable();
    if (driverPool == null || !usage.tryHold()) {
      return budget.used();
    }
    try {
      return Math.max(budget.used(), reserved(driverPool).orElse(0));
    } finally {
      usage.release();
    }
  }

  private OptionalLong reserved(Native pool) {
    return context.call(() -> pool.pools().reservedBytes(context.handle, pool.handle()));
  }

  public void trim(long keptBytes) {
    checkUsable();
    Reclamation.ofWhatIsIdle(context);
    giveBack(keptBytes);
  }

  void awaitOwnFrees() {
    if (driverPool != null) {
      driverPool.queue().awaitUninterruptibly();
    }
  }

  /** Returns unused memory to the driver, as far as its frees are settled. */
  void giveBack(long keptBytes) {
    Native pool = driverPool;
    if (pool == null || !usage.tryHold()) {
      return;
    }
    try {
      context.run(
          () ->
              LongCalls.run(() -> pool.pools().trimPool(context.handle, pool.handle(), keptBytes)));
      budget.forgetPeak();
    } finally {
      usage.release();
    }
  }

  private void checkUsable() {
    context.checkUsable();
    if (usage.isRetired()) {
      throw closedError();
    }
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("The pool is closed. Close it after its last allocation.");
  }

  @Override
  @Nullable String description() {
    return listed ? "memory pool" : null;
  }

  @Override
  void destroy() {
    context.pools.remove(this);
    if (driverPool != null) {
      driverPool.queue().drain();
      driverPool.queue().close();
      LongCalls.run(() -> driverPool.pools().destroyPool(context.handle, driverPool.handle()));
    }
  }
}
