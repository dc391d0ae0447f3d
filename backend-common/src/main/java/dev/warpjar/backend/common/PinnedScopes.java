package dev.warpjar.backend.common;

import java.lang.foreign.Arena;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The lifetime of each pinned allocation, so that a segment kept past its free throws. */
public final class PinnedScopes {
  private final Map<Long, Arena> byAddress = new ConcurrentHashMap<>();

  /** Starts with none. */
  public PinnedScopes() {}

  /** Returns the arena for the segment of a new allocation. */
  @SuppressWarnings("MustBeClosedChecker")
  public Arena begin(long address) {
    Arena scope = Arena.ofShared();
    byAddress.put(address, scope);
    return scope;
  }

  /**
   * Ends all access to an allocation, which can then be freed.
   *
   * @throws IllegalStateException if a native call, such as a channel's read, is using it
   */
  public void end(long address) {
    Arena scope = byAddress.get(address);
    if (scope != null) {
      scope.close();
      byAddress.remove(address);
    }
  }
}
