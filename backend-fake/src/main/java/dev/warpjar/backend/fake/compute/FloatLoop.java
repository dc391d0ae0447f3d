package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;

/** The commonest f32 arithmetic, for a whole warp, as loops that HotSpot vectorizes. */
final class FloatLoop extends Computation {
  enum Kind {
    ADD,
    SUB,
    MUL,
    FMA
  }

  private final Kind kind;
  private final int first;
  private final int second;
  private final int third;
  private final Operation laneByLane;

  /** Takes the same instruction as an operation that suits any lanes. */
  FloatLoop(Kind kind, int[] sources, Computation laneByLane) {
    super(laneByLane.destination);
    this.kind = kind;
    first = sources[0];
    second = sources[1];
    third = sources[sources.length - 1];
    this.laneByLane = laneByLane;
  }

  @Override
  public void execute(Lanes lanes, int mask) {
    if (mask != Lanes.ALL) {
      laneByLane.execute(lanes, mask);
      return;
    }
    float[] a = lanes.floats(first);
    float[] b = lanes.floats(second);
    float[] c = lanes.floats(third);
    float[] d = lanes.floatResults(destination);
    if (kind == Kind.FMA) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        d[lane] = Math.fma(a[lane], b[lane], c[lane]);
      }
    } else if (kind == Kind.MUL) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        d[lane] = a[lane] * b[lane];
      }
    } else if (kind == Kind.ADD) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        d[lane] = a[lane] + b[lane];
      }
    } else {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        d[lane] = a[lane] - b[lane];
      }
    }
  }
}
