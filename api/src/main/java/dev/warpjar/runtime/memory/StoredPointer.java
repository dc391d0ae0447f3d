package dev.warpjar.runtime.memory;

import org.jspecify.annotations.Nullable;

/**
 * An address that the host has written into device memory. Its target is held from the moment that
 * this is made, until it is dropped or {@link StoredPointers} lets go of it.
 *
 * @param at where it is stored
 * @param array what the user gave, to be given back
 */
public record StoredPointer(long at, Region target, Object array) {
  /**
   * Holds a target. One that is closed can be stored again as long as it is stored somewhere.
   *
   * @return null if the target is closed for good
   */
  public static @Nullable StoredPointer tryHold(long at, Region target, Object array) {
    if (!target.owner.tryHoldToStore()) {
      return null;
    }
    return new StoredPointer(at, target, array);
  }

  /** Waits for the target's upload, which work that comes through a pointer would not. */
  public void awaitTarget() {
    target.owner.export();
  }

  /** Lets go of a pointer that did not get stored. */
  public void drop() {
    target.owner.release();
  }
}
