package dev.warpjar.runtime.memory;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.CleanUp;
import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.context.SpinningLock;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.ReuseChecks;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A budget, and a cache of blocks in front of the driver, whose allocator serialises threads. A
 * loop that allocates and closes the same sizes stays in the cache. Each array holds its pool.
 */
public final class Pool extends Resource {
  private final Pools family;
  private final Streams streams;
  private final BlockSource source;
  private final @Nullable ReuseChecks checks;
  private final boolean listed;

  // The lock guards the other two, and is never held during a driver call.
  private final SpinningLock lock = new SpinningLock();
  private final Budget budget;
  private final BlockCache cache = new BlockCache();

  Pool(Pools family, BlockSource source, long budget, boolean listed) {
    super(family.streams.context);
    this.family = family;
    this.streams = family.streams;
    this.source = source;
    this.checks = context.driver.feature(ReuseChecks.class).orElse(null);
    this.budget = new Budget(budget, context.caps.totalMemoryBytes());
    this.listed = listed;
  }

  private <T> T locked(Supplier<T> step) {
    lock.lock();
    try {
      return step.get();
    } finally {
      lock.unlock();
    }
  }

  // Allocating

  /** Allocates in a stream's order, or with null for use on any stream at once. */
  public Region allocate(@Nullable WorkQueue stream, long bytes, long length, String elements) {
    if (stream != null) {
      stream.checkUsable();
    }
    // A graph keeps its memory from replay to replay, on whichever stream.
    WorkQueue order = stream == null || stream.capture() != null ? null : stream;
    streams.releases.collectSome();
    context.enter();
    try {
      if (!tryHold()) {
        throw closedError();
      }
      Allocation allocation = new Allocation(streams, this, checks, bytes, length, elements);
      boolean placed = false;
      try {
        place(allocation, order);
        placed = true;
      } finally {
        if (!placed) {
          release();
        }
      }
      return context.resources.add(allocation).region();
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      context.leave();
    }
  }

  private void place(Allocation allocation, @Nullable WorkQueue order) {
    long bytes = allocation.deviceBytes();
    if (bytes == 0) {
      return;
    }
    Block block = chargeAndTakeCached(bytes, order);
    boolean placed = false;
    try {
      if (block == null) {
        block = takeAfterMiss(bytes);
      }
      allocation.place(block, order);
      placed = true;
    } catch (DriverException e) {
      throw e.code() == DriverCodes.OUT_OF_MEMORY ? outOfMemory(bytes, e) : e;
    } finally {
      if (!placed) {
        takeBack(
            bytes,
            block,
            block == null || order == null ? null : new Fence(order, block.busyUntil));
      }
    }
  }

  private @Nullable Block chargeAndTakeCached(long bytes, @Nullable WorkQueue order) {
    for (int round = 0; ; round++) {
      String refusal;
      lock.lock();
      try {
        if (budget.tryCharge(bytes)) {
          Block block = order == null ? null : cache.takeBehind(order, bytes);
          return block != null ? block : cache.takeIdle(bytes);
        }
        // A thread that is cleaning up may itself be about to free the closed arrays.
        boolean hopeless = budget.isExceededBy(bytes) || (round > 0 && CleanUp.isUnderWay(context));
        refusal = hopeless ? budget.refusal(bytes) : null;
      } finally {
        lock.unlock();
      }
      if (refusal != null) {
        throw new DeviceOutOfMemoryException(refusal + context.resources.describeHolders());
      }
      awaitOwnClosedArrays();
    }
  }

  /** A full budget must not wait for other tenants' work. */
  @SuppressWarnings("ThreadPriorityCheck")
  private void awaitOwnClosedArrays() {
    context.checkUsable();
    if (!streams.releases.reclaim(closed -> closed instanceof Allocation own && own.isFrom(this))) {
      Thread.yield(); // Another thread is in the middle of closing or freeing one.
    }
  }

  private Block takeAfterMiss(long bytes) {
    lastUsesOfCache().forEach(lastUse -> lastUse.queue().poll());
    Block passed = locked(() -> cache.takeIdle(bytes));
    if (passed != null) {
      return passed;
    }
    free(locked(() -> evict(budget.surplusWith(bytes))));
    Block block = new Block(allocateFromDriver(bytes), bytes);
    lock.lock();
    budget.noteNewBlock(bytes);
    lock.unlock();
    return block;
  }

  /** Tries again after emptying every cache, and then after waiting for closed arrays. */
  private long allocateFromDriver(long bytes) {
    for (int attempt = 0; ; attempt++) {
      try {
        return source.allocate(bytes);
      } catch (DriverException e) {
        if (e.code() != DriverCodes.OUT_OF_MEMORY
            || bytes > context.caps.totalMemoryBytes()
            || attempt > 1
            || (attempt == 1 && !family.awaitClosedArrays())) {
          throw e;
        }
        family.trimAll();
      }
    }
  }

  private DeviceOutOfMemoryException outOfMemory(long bytes, DriverException e) {
    return new DeviceOutOfMemoryException(
        "Cannot allocate %d bytes on %s, where %d of %d are free and this pool uses %d."
                .formatted(
                    bytes,
                    context.caps.name(),
                    context.freeMemoryBytes(),
                    context.caps.totalMemoryBytes(),
                    locked(budget::used) - bytes)
            + " Close arrays that are no longer needed, or work in smaller pieces."
            + context.resources.describeHolders(),
        new DriverException(DriverCodes.OUT_OF_MEMORY, e.call(), e.detail()));
  }

  // Taking back

  /** Tells whether a closed array's share of the budget is free while one stream still uses it. */
  boolean refundsInOrder() {
    return source instanceof BlockSource.Pooled;
  }

  /** Takes back an open array's share, and its block, which one stream may still use. */
  void takeBack(long bytes, @Nullable Block block, @Nullable Fence lastUse) {
    lock.lock();
    try {
      budget.refund(bytes);
      if (block != null && lastUse != null) {
        cache.addBusy(block, lastUse);
      } else if (block != null) {
        cache.addIdle(block);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Notes a closed array that must wait for {@link #endClosing}. */
  void beginClosing(long bytes) {
    lock.lock();
    budget.beginClosing(bytes);
    lock.unlock();
  }

  void endClosing(long bytes, Block block) {
    lock.lock();
    try {
      budget.endClosing(bytes);
      cache.addIdle(block);
    } finally {
      lock.unlock();
    }
  }

  // Giving back

  List<Fence> lastUsesOfCache() {
    return locked(cache::lastUses);
  }

  private List<Block> evict(long bytes) {
    List<Block> evicted = cache.evict(bytes);
    budget.noteEvicted(evicted);
    return evicted;
  }

  private void free(List<Block> blocks) {
    for (Block block : blocks) {
      context.quietly(() -> source.free(block.address));
    }
  }

  public void trim(long keptBytes) {
    checkUsable();
    streams.releases.collect();
    context.run(() -> giveBack(keptBytes));
  }

  /** Returns to the driver what no work uses, beyond an amount. */
  void giveBack(long keptBytes) {
    if (!tryHoldUnlessDisposed()) {
      return;
    }
    try {
      lastUsesOfCache().forEach(lastUse -> lastUse.queue().poll());
      free(
          locked(
              () -> {
                budget.forgetPeak();
                return evict(budget.held() - keptBytes);
              }));
      source.trim(keptBytes);
    } finally {
      release();
    }
  }

  // Figures

  public long budget() {
    return budget.limit;
  }

  public long usedBytes() {
    streams.releases.collect();
    return locked(budget::used);
  }

  public long reservedBytes() {
    checkUsable();
    long held = locked(budget::held);
    if (!tryHold()) {
      return held;
    }
    try {
      return Math.max(held, context.call(source::reservedBytes).orElse(0));
    } finally {
      release();
    }
  }

  // Lifetime

  private void checkUsable() {
    context.checkUsable();
    if (isClosedItself()) {
      throw closedError();
    }
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("The pool is closed. Close it after its last allocation.");
  }

  @Override
  protected @Nullable String description() {
    return listed ? "memory pool" : null;
  }

  @Override
  public long deviceBytes() {
    return isClosedItself() ? locked(budget::held) : 0; // An open one's arrays are listed instead.
  }

  @Override
  protected void dispose() {
    streams.releases.destroyAfter(lastUsesOfCache(), this);
  }

  @Override
  protected void destroy() {
    family.remove(this);
    free(locked(cache::evictAll));
    source.destroy();
  }
}
