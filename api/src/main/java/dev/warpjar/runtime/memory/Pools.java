package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Streams;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All the pools of one device, which give way to each other when it is full. */
public final class Pools {
  final Streams streams;

  private final Set<Pool> all = ConcurrentHashMap.newKeySet();

  public Pools(Streams streams) {
    this.streams = streams;
  }

  /**
   * Creates a pool.
   *
   * @param listed whether leaving it to the device is a leak
   */
  public Pool create(long budget, boolean listed) {
    Context context = streams.context;
    return context.call(
        () -> {
          Pool pool = new Pool(this, BlockSource.create(streams), budget, listed);
          all.add(pool);
          return context.resources.add(pool);
        });
  }

  public long usedBytes() {
    return all.stream().mapToLong(Pool::usedBytes).sum();
  }

  void remove(Pool pool) {
    all.remove(pool);
  }

  /** Gives the driver what no work uses. */
  void trimAll() {
    streams.releases.collect();
    all.forEach(pool -> pool.giveBack(0));
  }

  /** Waits for the work that uses closed arrays. Returns false if there is none. */
  boolean awaitClosedArrays() {
    boolean waited = streams.releases.reclaim(resource -> resource.deviceBytes() > 0);
    for (Pool pool : all) {
      for (Fence lastUse : pool.lastUsesOfCache()) {
        lastUse.await();
        waited = true;
      }
    }
    return waited;
  }
}
