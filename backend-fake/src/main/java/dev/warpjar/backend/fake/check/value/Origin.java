package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Space;
import java.util.function.Supplier;

/**
 * Where a value came to be undefined, in one of the lanes for which it did.
 *
 * @param deed says what the step did there, and the remedy
 */
record Origin(int position, Threads warp, int lane, Supplier<String> deed) {
  /** Returns the current step's read of bytes that hold no value. */
  static Origin unwritten(Threads warp, int lane, Space space, long address, int bytes) {
    return new Origin(
        warp.position(),
        warp,
        lane,
        () ->
            Places.deed(warp, lane, Mode.READ, bytes, space, address)
                + " that nothing has written. Write them first, or wait for what does");
  }

  /** Ends a sentence about a use of the value. */
  String describe() {
    return "a value from %s, which in thread %s %s"
        .formatted(
            warp.block.grid.describe(position), Messages.point(warp.thread(lane)), deed.get());
  }
}
