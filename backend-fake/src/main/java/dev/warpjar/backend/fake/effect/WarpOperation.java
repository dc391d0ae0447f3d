package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.machine.Warp;

/** An operation that needs more of a warp than its registers. */
@FunctionalInterface
interface WarpOperation extends Operation {
  void run(Warp warp, int lanes);

  @Override
  default void execute(Lanes lanes, int mask) {
    run((Warp) lanes, mask);
  }

  /** What one lane does. */
  interface PerLane {
    void run(Warp warp, int lane);
  }

  /** Runs each lane in turn, from the lowest. */
  static WarpOperation eachLane(PerLane action) {
    return (warp, lanes) -> {
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        action.run(warp, Integer.numberOfTrailingZeros(rest));
      }
    };
  }
}
