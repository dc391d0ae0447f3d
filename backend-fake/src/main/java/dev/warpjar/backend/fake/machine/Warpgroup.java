package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds four warps at a {@code wgmma} until all their threads have come. Only the product comes
 * after what they all did: the warps' own accesses are not ordered.
 */
public final class Warpgroup {
  public static final int WARPS = 4;

  private final List<Threads> warps = new ArrayList<>();
  private int threads;
  private int position;

  /** Adds the next warp. */
  public void add(Threads warp) {
    warps.add(warp);
  }

  /** Runs an action on the four warps, once some lanes are the last to come. */
  public void arrive(Threads warp, int lanes, Consumer<List<Threads>> action) {
    if (threads > 0 && warp.position() != position) {
      throw warp.fault(
          Kind.DEADLOCK,
          Integer.numberOfTrailingZeros(lanes),
          "is reached while others of its warpgroup wait in %s. Let all 128 threads take the same way"
              .formatted(warp.block.grid.describe(position)));
    }
    position = warp.position();
    threads += Integer.bitCount(lanes);
    warp.suspend(lanes);
    if (threads == WARPS * Lanes.COUNT) {
      threads = 0;
      warps.forEach(each -> each.pointAtStepOf(0));
      action.accept(warps);
      warps.forEach(each -> each.resume(Lanes.ALL));
      warp.block.advances = true;
    }
  }
}
