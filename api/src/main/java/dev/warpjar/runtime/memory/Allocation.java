package dev.warpjar.runtime.memory;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.ReuseChecks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One array's time in a block of a pool. An empty array has no block. */
final class Allocation extends TrackedResource {
  private final Pool pool;
  private final @Nullable ReuseChecks checks;
  private final long bytes;
  private final long length;
  private final String elements;
  private @Nullable Block block;
  private long address;
  private boolean closing;

  Allocation(
      Streams streams,
      Pool pool,
      @Nullable ReuseChecks checks,
      long bytes,
      long length,
      String elements) {
    super(streams);
    this.pool = pool;
    this.checks = checks;
    this.bytes = bytes;
    this.length = length;
    this.elements = elements;
  }

  /** Moves into a block, at the current point of a stream or at once. */
  void place(Block taken, @Nullable WorkQueue order) {
    address = checks == null ? taken.address : beginCheckedUse(checks, taken, order);
    if (checks == null && order != null && taken.busyUntil > 0) {
      markUse(order, taken.busyUntil);
    }
    if (order != null && taken.busyUntil > order.reached()) {
      order.reusesBusyMemory = true;
    }
    block = taken;
    Events.allocation(context, bytes, address, false);
  }

  private long beginCheckedUse(ReuseChecks driver, Block taken, @Nullable WorkQueue order) {
    if (order == null) {
      return driver.beginUse(context.handle, ReuseChecks.AT_ONCE, taken.address, bytes);
    }
    order.begin();
    try {
      markUse(order);
      return driver.beginUse(context.handle, order.handle(), taken.address, bytes);
    } finally {
      order.end();
    }
  }

  boolean isFrom(Pool source) {
    return pool == source;
  }

  Region region() {
    return new Region(this, address, bytes);
  }

  @Override
  public boolean isReachableUnseen() {
    return isExported();
  }

  @Override
  protected String description() {
    return "array of " + length + " " + elements;
  }

  @Override
  public long deviceBytes() {
    return bytes;
  }

  @Override
  protected void dispose() {
    Events.allocation(context, bytes, address, true);
    List<Fence> uses = block == null ? List.of() : lastUses();
    if (uses.isEmpty()) {
      context.resources.destroy(this);
      return;
    }
    Fence sole = uses.size() == 1 && pool.refundsInOrder() ? endUseBehind(uses.getFirst()) : null;
    if (sole != null) {
      pool.takeBack(bytes, block, sole);
      context.resources.remove(this);
      pool.release();
    } else {
      closing = true;
      pool.beginClosing(bytes);
      streams.releases.destroyAfter(uses, this);
    }
  }

  /** Returns the point from which the block is free, or null if the stream cannot be told so. */
  private @Nullable Fence endUseBehind(Fence lastUse) {
    WorkQueue queue = lastUse.queue();
    if (checks == null) {
      return lastUse;
    }
    try {
      if (!queue.tryBeginOwnWork()) {
        return null;
      }
      try {
        checks.endUse(context.handle, queue.handle(), address);
        return new Fence(queue, queue.position());
      } finally {
        queue.end();
      }
    } catch (DriverException e) {
      context.noteFailedCleanUp(e);
      return null;
    }
  }

  @Override
  protected void destroy() {
    try {
      if (checks != null && block != null) {
        checks.endUse(context.handle, ReuseChecks.AT_ONCE, address);
      }
    } finally {
      if (closing && block != null) {
        pool.endClosing(bytes, block);
      } else {
        pool.takeBack(bytes, block, null);
      }
      pool.release();
    }
  }
}
