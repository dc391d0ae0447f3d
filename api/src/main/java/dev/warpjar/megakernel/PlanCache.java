package dev.warpjar.megakernel;

import java.util.LinkedHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps plans, and what runs have taught them, until they are the least recently used. It holds
 * nothing of any device's, and any thread may use it.
 */
public final class PlanCache {
  private static final PlanCache SHARED = new PlanCache(256);

  private final int capacity;
  private final LinkedHashMap<PlanKey, CachedPlan> plans = new LinkedHashMap<>(16, 0.75f, true);
  private long hits;
  private long misses;
  private long evictions;

  /**
   * The plan that is last in the order of use. A hit on it needs no look-up, which makes garbage.
   */
  private @Nullable CachedPlan mostRecent;

  /**
   * A cache's counts at one moment.
   *
   * @param size the plans that it holds
   */
  public record Statistics(long hits, long misses, long evictions, int size) {}

  /**
   * Creates a cache of at most this many plans.
   *
   * @throws IllegalArgumentException if that is less than 1
   */
  public PlanCache(int capacity) {
    if (capacity < 1) {
      throw new IllegalArgumentException(
          "A cache of " + capacity + " plans holds nothing. Give 1 or more.");
    }
    this.capacity = capacity;
  }

  /** Returns the cache of every {@link Iteration} that names none. It holds 256 plans. */
  public static PlanCache shared() {
    return SHARED;
  }

  /** Returns the counts since this cache was made. */
  public Statistics statistics() {
    synchronized (plans) {
      return new Statistics(hits, misses, evictions, plans.size());
    }
  }

  /** Forgets every plan. That counts as no eviction. */
  public void clear() {
    synchronized (plans) {
      plans.clear();
      mostRecent = null;
    }
  }

  /** Counts a hit, and returns true, if this plan is still the one that is kept under a key. */
  boolean tryHit(PlanKey key, CachedPlan plan) {
    synchronized (plans) {
      if (!plan.equals(mostRecent)) {
        mostRecent = plans.get(key);
      }
      boolean kept = plan.equals(mostRecent);
      hits += kept ? 1 : 0;
      return kept;
    }
  }

  /** Plans outside the lock. Threads that miss together all get the plan of the first to finish. */
  CachedPlan find(PlanKey key, Supplier<CachedPlan> planner) {
    synchronized (plans) {
      CachedPlan found = plans.get(key);
      if (found != null) {
        hits++;
        mostRecent = found;
        return found;
      }
      misses++;
    }
    CachedPlan made = planner.get();
    synchronized (plans) {
      CachedPlan earlier = plans.putIfAbsent(key, made);
      if (plans.size() > capacity) {
        plans.pollFirstEntry();
        evictions++;
      }
      mostRecent = earlier != null ? earlier : made;
      return mostRecent;
    }
  }
}
