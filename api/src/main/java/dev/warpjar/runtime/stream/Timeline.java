package dev.warpjar.runtime.stream;

/** Something on the device whose progress a thread can wait for. */
interface Timeline {
  /** Asks the driver if need be, and does not block. */
  boolean hasReached(long position);
}
