package dev.warpjar.backend.fake.race;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * What the strong writes to one page have published. A strong read learns it at once, without a
 * fence of its own, since much CUDA code that works relies on that.
 */
public final class Flags {
  private static final int BYTES_PER_FLAG = 128;

  private final Map<Integer, Published> byOffset = new HashMap<>();
  private final LongConsumer onGrowth;
  private int mostFlags;

  /** A past that every thread may learn, and one that only the threads of one block may. */
  private record Published(Clock toDevice, Clock toBlock, long block) {}

  /** Takes what to tell of each gain in the bytes that the flags take on the heap. */
  public Flags(LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  public void clear() {
    byOffset.clear();
  }

  /** Lets each lane of a strong read or an atomic learn what its address carries. */
  public void acquire(WarpAccess access) {
    for (int rest = byOffset.isEmpty() ? 0 : access.lanes; rest != 0; ) {
      int offset = access.offsets[Integer.numberOfTrailingZeros(rest)];
      int lanes = runAt(access, rest, offset);
      Published flag = byOffset.get(offset);
      if (flag != null) {
        access.clocks.learn(access.warp, lanes, flag.toDevice);
        if (flag.block == access.clocks.block()) {
          access.clocks.learn(access.warp, lanes, flag.toBlock);
        }
      }
      rest &= ~lanes;
    }
  }

  /** Makes each lane's address carry the warp's last fence. An atomic keeps what was there too. */
  public void release(WarpAccess access) {
    BlockClocks clocks = access.clocks;
    boolean updates = Site.has(access.site, Site.UPDATE);
    var mine =
        new Published(
            clocks.releasedToDevice(access.warp),
            clocks.releasedToBlock(access.warp),
            clocks.block());
    if (mine.toBlock == Clock.ZERO && (updates || byOffset.isEmpty())) {
      return;
    }
    for (int rest = access.lanes; rest != 0; ) {
      int offset = access.offsets[Integer.numberOfTrailingZeros(rest)];
      byOffset.merge(offset, mine, (old, _) -> updates ? joined(old, mine) : mine);
      rest &= ~runAt(access, rest, offset);
    }
    if (byOffset.size() > mostFlags) {
      onGrowth.accept((long) BYTES_PER_FLAG * (byOffset.size() - mostFlags));
      mostFlags = byOffset.size();
    }
  }

  private static Published joined(Published old, Published mine) {
    Clock toBlock = old.block == mine.block ? old.toBlock.join(mine.toBlock) : mine.toBlock;
    return new Published(old.toDevice.join(mine.toDevice), toBlock, mine.block);
  }

  /** Returns the first of some lanes, and those that follow it with the same offset. */
  private static int runAt(WarpAccess access, int lanes, int offset) {
    int rest = lanes;
    while (rest != 0 && access.offsets[Integer.numberOfTrailingZeros(rest)] == offset) {
      rest &= rest - 1;
    }
    return lanes & ~rest;
  }
}
