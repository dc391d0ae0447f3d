package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.decode.Lanes;

/** Copies a register. A third of a short kernel's steps do, so a warp runs them without a call. */
public final class Copy extends Computation {
  public final int source;

  /** Whether the value will be used as an f32. */
  public final boolean isFloat;

  public Copy(int destination, int source, boolean isFloat) {
    super(destination);
    this.source = source;
    this.isFloat = isFloat;
  }

  @Override
  public void execute(Lanes lanes, int mask) {
    long[] from = lanes.register(source);
    long[] to = lanes.results(destination, mask);
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      to[lane] = from[lane];
    }
  }
}
