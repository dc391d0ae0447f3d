package dev.warpjar.runtime;

import org.jspecify.annotations.Nullable;

/** Device memory that a pool has handed out for an array. */
public final class Allocation extends Resource {
  private final Pool pool;
  private final long bytes;
  private final long length;
  private final String elements;
  private long address;
  private @Nullable WorkQueue home;

  Allocation(Pool pool, long bytes, long length, String elements) {
    super(pool.context);
    this.pool = pool;
    this.bytes = bytes;
    this.length = length;
    this.elements = elements;
  }

  /** Takes the driver's memory, and the user's stream that it was allocated on, if any. */
  void place(long start, @Nullable WorkQueue stream) {
    address = start;
    home = stream;
    Allocation _ = context.resources.add(this);
    Events.allocation(context, bytes, address, false);
  }

  boolean isFrom(Pool source) {
    return pool == source;
  }

  long address() {
    return address;
  }

  public Region region() {
    return new Region(this, address, bytes);
  }

  @Override
  String description() {
    return "array of " + length + " " + elements;
  }

  @Override
  long deviceBytes() {
    return bytes;
  }

  @Override
  boolean tryDestroyInOrder() {
    Events.allocation(context, bytes, address, true);
    return pool.tryFreeInOrder(this, home);
  }

  @Override
  void destroy() {
    pool.free(address, bytes);
  }
}
