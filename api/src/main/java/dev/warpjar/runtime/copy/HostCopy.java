package dev.warpjar.runtime.copy;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A copy between the caller's memory and a slot, on several cores if it is long enough. */
final class HostCopy {
  private static final long SMALLEST_SHARE = 256 << 10;

  /** Short enough that a helper which wakes late still finds some, and that none ends late. */
  private static final long PIECE_BYTES = 64 << 10;

  private HostCopy() {}

  static void copy(MemorySegment from, long fromAt, MemorySegment to, long toAt, long bytes) {
    int helpers = Math.clamp(bytes / SMALLEST_SHARE - 1, 0, CopyThreads.MOST_LINGERING);
    if (helpers == 0 || !CopyThreads.canShare(from) || !CopyThreads.canShare(to)) {
      MemorySegment.copy(from, fromAt, to, toAt, bytes);
      return;
    }
    AtomicLong next = new AtomicLong();
    Consumer<BooleanSupplier> work =
        _ -> {
          for (long at; (at = next.getAndAdd(PIECE_BYTES)) < bytes; ) {
            MemorySegment.copy(from, fromAt + at, to, toAt + at, Math.min(PIECE_BYTES, bytes - at));
          }
        };
    CopyThreads.run(helpers, work, work);
  }
}
