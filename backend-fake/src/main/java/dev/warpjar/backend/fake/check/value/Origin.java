package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Threads;
import java.util.function.Supplier;

/**
 * Where a value came to be undefined, in one of the lanes for which it did.
 *
 * @param deed says what the step did there, and the remedy
 */
record Origin(int position, Threads warp, int lane, Supplier<String> deed) {
  /** Ends a sentence about a use of the value. */
  String describe() {
    return "a value from %s, which in thread %s %s"
        .formatted(
            warp.block.grid.describe(position), Messages.point(warp.thread(lane)), deed.get());
  }
}
