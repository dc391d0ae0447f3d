package dev.warpjar.runtime;

/** Something on the device whose progress a thread can wait for. Neither method blocks. */
interface Timeline {
  /** Asks the driver if need be. */
  boolean hasReached(long position);

  /** As {@link #hasReached(long)} for the {@link Watcher}, which may ask many times a round. */
  default boolean hasReached(long position, long round) {
    return hasReached(position);
  }
}
