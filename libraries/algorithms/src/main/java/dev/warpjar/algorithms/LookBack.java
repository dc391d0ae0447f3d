package dev.warpjar.algorithms;

import dev.warpjar.Allocator;
import dev.warpjar.DeviceArray;
import org.jspecify.annotations.Nullable;

/** The states through which tiles pass their sums on, as in look_back.cuh. One tile needs none. */
final class LookBack {
  private final DeviceArray.@Nullable OfInt states;

  LookBack(Allocator scratch, long tiles, int sumBytes) {
    // Each word has an int of the sum, and one that says which sum it is.
    states =
        tiles <= 1 ? null : scratch.allocateInts(2 * tiles * Math.ceilDiv(sumBytes, Integer.BYTES));
  }

  /** Queues their clearing, for one launch. */
  @Nullable DeviceArray cleared(Setting setting) {
    if (states != null) {
      states.fill(0, setting.stream());
    }
    return states;
  }
}
