package dev.warpjar.runtime.memory;

/** A piece of device memory as the driver gave it, which serves one array after another. */
final class Block {
  final long address;
  final long bytes;

  // Guarded by the lock of its pool.

  /** When it last entered the cache, which no two blocks share. */
  long stamp;

  /** The position of its last use, while it waits for a stream. */
  long busyUntil;

  Block(long address, long bytes) {
    this.address = address;
    this.bytes = bytes;
  }
}
