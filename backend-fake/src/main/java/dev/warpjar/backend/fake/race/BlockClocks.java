package dev.warpjar.backend.fake.race;

import java.util.Arrays;

/**
 * What each thread of one block knows to have happened before it.
 *
 * <p>The block has one time, which advances whenever any of its threads synchronize. An access is
 * <i>stamped</i> with that time, its block and its thread. Barriers of the whole block or of a
 * whole warp only note their time. Everything else, such as a fence and a flag, passes a {@link
 * Clock}.
 */
public final class BlockClocks {
  private static final int LANES = 32;
  private static final int THREAD_BITS = 10;
  private static final int BLOCK_BITS = 24;
  private static final int TIME_SHIFT = THREAD_BITS + BLOCK_BITS;
  private static final long IDENTITY = (1L << TIME_SHIFT) - 1;

  // A block that gets this far finds no more races of its own, since all its stamps look old.
  private static final int LAST_TIME = (1 << (Long.SIZE - 1 - TIME_SHIFT)) - 1;

  private final int blockLevels;
  private final WarpClocks[] warps;
  private int now = 1;
  private int barrierTime = 1;
  private long block;
  private Clock known = Clock.ZERO;
  private boolean hasClocks;

  private static final class WarpClocks {
    final Clock[] known = new Clock[LANES];
    int knowingLanes = -1;
    int syncTime;
    Clock releasedToBlock = Clock.ZERO;
    Clock releasedToDevice = Clock.ZERO;

    void forget() {
      if (knowingLanes != 0) {
        Arrays.fill(known, Clock.ZERO);
        knowingLanes = 0;
      }
    }

    Clock knownTo(int lanes) {
      Clock all = Clock.ZERO;
      Clock previous = Clock.ZERO;
      for (int rest = lanes & knowingLanes; rest != 0; rest &= rest - 1) {
        Clock next = known[Integer.numberOfTrailingZeros(rest)];
        all = next == previous ? all : all.join(next);
        previous = next;
      }
      return all;
    }
  }

  public BlockClocks(long blockCount, int warpCount) {
    int bits = Math.min(BLOCK_BITS, Long.SIZE - Long.numberOfLeadingZeros(blockCount - 1));
    blockLevels = Math.ceilDiv(bits, Clock.LEVEL_BITS);
    warps = new WarpClocks[warpCount];
    Arrays.setAll(warps, _ -> new WarpClocks());
  }

  /** Starts another block. Returns true if the time starts again, which voids all old stamps. */
  public boolean start(long number) {
    boolean restarts = now > LAST_TIME / 2;
    now = restarts ? 1 : now;
    block = number & ((1 << BLOCK_BITS) - 1);
    barrierTime = tick();
    known = Clock.ZERO;
    hasClocks = false;
    for (WarpClocks warp : warps) {
      warp.forget();
      warp.syncTime = 0;
      warp.releasedToBlock = warp.releasedToDevice = Clock.ZERO;
    }
    return restarts;
  }

  private int tick() {
    now = Math.min(now, LAST_TIME) + 1;
    return now;
  }

  /** Returns the stamp of a warp's first lane. Adding a lane gives that lane's. */
  long stamp(int warp) {
    return (long) Math.min(now, LAST_TIME) << TIME_SHIFT
        | block << THREAD_BITS
        | (long) warp * LANES;
  }

  /** Returns what the stamps of this block's accesses before its last barrier are below. */
  long barrierStamp() {
    return (long) Math.min(barrierTime, LAST_TIME) << TIME_SHIFT;
  }

  long block() {
    return block;
  }

  public static long blockOf(long stamp) {
    return (stamp & IDENTITY) >>> THREAD_BITS;
  }

  public static int threadOf(long stamp) {
    return (int) stamp & ((1 << THREAD_BITS) - 1);
  }

  static boolean isSameThread(long stamp, long other) {
    return ((stamp ^ other) & IDENTITY) == 0;
  }

  /** Tells whether an access happened before one that a thread of this block makes now. */
  boolean isBefore(long earlier, long mine) {
    int time = (int) (earlier >>> TIME_SHIFT);
    int thread = threadOf(mine);
    WarpClocks warp = warps[thread / LANES];
    long difference = (earlier ^ mine) & IDENTITY;
    if (difference == 0
        || (difference >>> THREAD_BITS == 0 && time < barrierTime)
        || (difference < LANES && time < warp.syncTime)) {
      return true;
    }
    return time < known.timeOf(earlier & IDENTITY, blockLevels + 2)
        || time < warp.known[thread % LANES].timeOf(earlier & IDENTITY, blockLevels + 2);
  }

  /** Orders all that the block's threads have done before all that they will do. */
  public void syncBlock() {
    barrierTime = tick();
    if (!hasClocks) {
      return;
    }
    Clock toBlock = Clock.ZERO;
    Clock toDevice = Clock.ZERO;
    for (WarpClocks warp : warps) {
      known = known.join(warp.knownTo(-1));
      warp.forget();
      toBlock = toBlock.join(warp.releasedToBlock);
      toDevice = toDevice.join(warp.releasedToDevice);
    }
    // After "fence, barrier", one thread may raise the flag for all.
    for (WarpClocks warp : warps) {
      warp.releasedToBlock = toBlock;
      warp.releasedToDevice = toDevice;
    }
    hasClocks = false;
  }

  /** Orders some lanes of a warp among themselves. */
  public void syncLanes(int warp, int lanes, boolean areAllLive) {
    WarpClocks clocks = warps[warp];
    if (areAllLive) {
      clocks.syncTime = tick();
      learn(warp, lanes, clocks.knownTo(lanes));
    } else {
      Clock own = Clock.some(lanes, tick()).under(block * LANES + warp, blockLevels + 1);
      learn(warp, lanes, clocks.knownTo(lanes).join(own));
    }
  }

  /** Returns all that some lanes have done or know of. */
  public Clock pastOf(int warp, int lanes) {
    WarpClocks clocks = warps[warp];
    Clock ofWarp = lanes == -1 ? Clock.all(tick()) : Clock.some(lanes, tick());
    Clock ofBlock =
        ofWarp.join(Clock.all(clocks.syncTime)).under(warp, 1).join(Clock.all(barrierTime));
    return known.join(clocks.knownTo(lanes)).join(ofBlock.under(block, blockLevels));
  }

  /** Puts some past before what some lanes do next. */
  public void learn(int warp, int lanes, Clock past) {
    if (past == Clock.ZERO) {
      return;
    }
    WarpClocks clocks = warps[warp];
    Clock before = Clock.ZERO;
    Clock after = past;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if (clocks.known[lane] != before) {
        before = clocks.known[lane];
        after = before.join(past);
      }
      clocks.known[lane] = after;
    }
    clocks.knowingLanes |= lanes;
    hasClocks = true;
  }

  /** Makes the warp's later strong writes carry the past of some of its lanes. */
  public void fence(int warp, int lanes, boolean reachesDevice) {
    WarpClocks clocks = warps[warp];
    clocks.releasedToBlock = clocks.releasedToBlock.join(pastOf(warp, lanes));
    if (reachesDevice) {
      clocks.releasedToDevice = clocks.releasedToBlock;
    }
    hasClocks = true;
  }

  Clock releasedToBlock(int warp) {
    return warps[warp].releasedToBlock;
  }

  Clock releasedToDevice(int warp) {
    return warps[warp].releasedToDevice;
  }
}
