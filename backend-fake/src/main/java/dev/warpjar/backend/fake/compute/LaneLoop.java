package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.decode.Lanes;

/**
 * Applies a function in each active lane. Only copies of this class run: see {@link LaneLoops}. It
 * must therefore have no lambda and no nested class.
 */
final class LaneLoop extends Computation implements LaneLoops.Factory {
  private final LaneFunction function;
  private final int first;
  private final int second;
  private final int third;

  LaneLoop(LaneFunction function, int destination, int first, int second, int third) {
    super(destination);
    this.function = function;
    this.first = first;
    this.second = second;
    this.third = third;
  }

  @Override
  public Computation create(LaneFunction function, int destination, int a, int b, int c) {
    return new LaneLoop(function, destination, a, b, c);
  }

  @Override
  public void execute(Lanes lanes, int mask) {

    long[] a = lanes.register(first);
    long[] b = lanes.register(second);
    long[] c = lanes.register(third);
    long[] d = lanes.results(destination, mask);
    LaneFunction f = function;
    if (mask == Lanes.ALL) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        d[lane] = f.apply(a[lane], b[lane], c[lane]);
      }
    } else {
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        d[lane] = f.apply(a[lane], b[lane], c[lane]);
      }
    }
  }
}
