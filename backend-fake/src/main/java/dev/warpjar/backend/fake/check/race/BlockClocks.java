package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Lanes;
import java.util.Arrays;

/**
 * What each thread of one block knows to have happened before it.
 *
 * <p>An access is <i>stamped</i> with its cluster's time, its block and its thread. The block's top
 * bits may name an {@link Agent}. Barriers of the whole block or of a whole warp only note their
 * time. Everything else, such as a fence and a flag, passes a {@link Clock}.
 */
@SuppressWarnings("EnumOrdinal") // Stamps never outlive a launch.
public final class BlockClocks {
  private static final int LANES = 32;
  private static final int THREAD_BITS = 10;
  private static final int BLOCK_BITS = 24;
  private static final int TIME_SHIFT = THREAD_BITS + BLOCK_BITS;
  private static final long IDENTITY = (1L << TIME_SHIFT) - 1;

  private final ClusterTime time;
  private final int blockBits;
  private final int blockLevels;
  private final WarpClocks[] warps;

  private int barrierTime = 1;
  private long block;
  private Clock known = Clock.ZERO;
  private boolean hasClocks;

  private final class WarpClocks implements Fences.OwnPast {
    final int index;
    final LaneClocks known = new LaneClocks();
    final Fences inBlock = new Fences();
    final Fences inDevice = new Fences();
    int syncTime;

    WarpClocks(int index) {
      this.index = index;
    }

    Fences fences(boolean ofDevice) {
      return ofDevice ? inDevice : inBlock;
    }

    @Override
    public Clock of(int lanes, int time) {
      Clock own = lanes == Lanes.ALL ? Clock.all(time) : Clock.some(lanes, time);
      return own.under(block * LANES + index, blockLevels + 1);
    }
  }

  BlockClocks(ClusterTime time, long blockCount, int warpCount, boolean hasAgents) {
    this.time = time;
    int agentBits = hasAgents ? Agent.BITS : 0;
    blockBits =
        Math.min(BLOCK_BITS - agentBits, Long.SIZE - Long.numberOfLeadingZeros(blockCount - 1));
    blockLevels = Math.ceilDiv(blockBits + agentBits, Clock.LEVEL_BITS);
    warps = new WarpClocks[warpCount];
    Arrays.setAll(warps, WarpClocks::new);
  }

  /** Starts another block. */
  void start(long number, int rank) {
    block = number & ((1 << blockBits) - 1);
    time.blocks[rank] = block;
    barrierTime = tick();
    known = Clock.ZERO;
    hasClocks = false;
    for (WarpClocks warp : warps) {
      warp.known.clear(Lanes.ALL);
      warp.inBlock.clear();
      warp.inDevice.clear();
      warp.syncTime = 0;
    }
  }

  private int tick() {
    return time.tick();
  }

  /** Returns the stamp of a warp's first lane. Adding a lane gives that lane's. */
  long stamp(int warp) {
    return (long) time.now() << TIME_SHIFT | block << THREAD_BITS | (long) warp * LANES;
  }

  /** Returns what the stamps of this block's accesses before its last barrier are below. */
  long barrierStamp() {
    return (long) Math.min(barrierTime, ClusterTime.LAST) << TIME_SHIFT;
  }

  /** Returns what the stamps of earlier clusters are below. */
  long startStamp() {
    return (long) time.startTime() << TIME_SHIFT;
  }

  /**
   * Returns what the stamps in shared memory that cannot race are below. A block's barrier does not
   * order its peers.
   */
  long sharedFloor() {
    return time.blocks.length == 1 ? barrierStamp() : startStamp();
  }

  /** Tells whether a thread of this cluster has made a stamp. */
  boolean isNear(long stamp) {
    return time.contains(blockOf(stamp));
  }

  /** Returns a stamp for the nth agent of a kind in this block. */
  long stamp(Agent agent, int nth) {
    return (long) time.now() << TIME_SHIFT
        | ((long) agent.ordinal() << blockBits | block) << THREAD_BITS
        | nth % (1 << THREAD_BITS);
  }

  /** Returns a stamp that is the same in all blocks. */
  long dependencyStamp() {
    return (long) Agent.DEPENDENCY.ordinal() << blockBits << THREAD_BITS;
  }

  /** Returns all that the maker of a stamp has done so far. */
  Clock upToNow(long stamp) {
    return Clock.all(tick()).under(stamp & IDENTITY, blockLevels + 2);
  }

  boolean covers(Clock past, long stamp) {
    return timeOf(stamp) < past.timeOf(stamp & IDENTITY, blockLevels + 2);
  }

  Agent agentOf(long stamp) {
    return Agent.values()[(int) (blockOf(stamp) >>> blockBits)];
  }

  /** Returns the number of the block that a stamp's thread or agent belongs to. */
  long homeOf(long stamp) {
    return blockOf(stamp) & ((1 << blockBits) - 1);
  }

  static long identityOf(long stamp) {
    return stamp & IDENTITY;
  }

  private static int timeOf(long stamp) {
    return (int) (stamp >>> TIME_SHIFT);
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
    int time = timeOf(earlier);
    int thread = threadOf(mine);
    WarpClocks warp = warps[thread / LANES];
    long difference = (earlier ^ mine) & IDENTITY;
    if (difference == 0
        || (difference >>> THREAD_BITS == 0 && time < barrierTime)
        || (difference < LANES && time < warp.syncTime)) {
      return true;
    }
    return covers(known, earlier) || covers(warp.known.of(thread % LANES), earlier);
  }

  /** Orders all that the block's threads have done before all that they will do. */
  public void syncBlock() {
    barrierTime = tick();
    if (!hasClocks) {
      return;
    }
    for (WarpClocks warp : warps) {
      known = known.join(warp.known.ofAll(Lanes.ALL));
      warp.known.clear(Lanes.ALL);
    }
    shareFences(Lanes.ALL >>> -warps.length, Lanes.ALL);
    hasClocks = false;
  }

  /**
   * After "fence, barrier", one thread may raise the flag for all; and the reverse for a reader.
   */
  void shareFences(int warpMask, int lanes) {
    if (hasClocks) {
      shareFences(warpMask, lanes, false);
      shareFences(warpMask, lanes, true);
    }
  }

  private void shareFences(int warpMask, int lanes, boolean ofDevice) {
    Clock published = Clock.ZERO;
    Clock seen = Clock.ZERO;
    for (int rest = warpMask; rest != 0; rest &= rest - 1) {
      WarpClocks warp = warps[Integer.numberOfTrailingZeros(rest)];
      published = published.join(warp.fences(ofDevice).published(lanes, warp));
      seen = seen.join(warp.fences(ofDevice).seen.ofAll(lanes));
    }
    for (int rest = warpMask; rest != 0; rest &= rest - 1) {
      warps[Integer.numberOfTrailingZeros(rest)].fences(ofDevice).share(lanes, published, seen);
    }
  }

  /** Orders some lanes of a warp among themselves. */
  public void syncLanes(int warp, int lanes, boolean areAllLive) {
    WarpClocks clocks = warps[warp];
    if (areAllLive) {
      clocks.syncTime = tick();
      learn(warp, lanes, clocks.known.ofAll(lanes));
    } else {
      learn(warp, lanes, clocks.known.ofAll(lanes).join(clocks.of(lanes, tick())));
    }
    shareFences(1 << warp, lanes);
  }

  /** Returns all that some lanes have done or know of. */
  Clock pastOf(int warp, int lanes) {
    return knownTo(warp, lanes).join(warps[warp].of(lanes, tick()));
  }

  private Clock knownTo(int warp, int lanes) {
    WarpClocks clocks = warps[warp];
    Clock ofBlock = Clock.all(clocks.syncTime).under(warp, 1).join(Clock.all(barrierTime));
    return known.join(clocks.known.ofAll(lanes)).join(ofBlock.under(block, blockLevels));
  }

  /** Puts some past before what some lanes do next. */
  void learn(int warp, int lanes, Clock past) {
    warps[warp].known.add(lanes, past);
    hasClocks |= past != Clock.ZERO;
  }

  /** Puts some past before what some lanes do after their next fence of a scope. */
  void learnAtFence(int warp, int lanes, Clock past, boolean ofDevice) {
    warps[warp].fences(ofDevice).seen.add(lanes, past);
    hasClocks |= past != Clock.ZERO;
  }

  /** Acquires what some lanes' relaxed reads saw, and lets their later strong writes publish. */
  public void fence(int warp, int lanes, Ordering ordering) {
    WarpClocks clocks = warps[warp];
    boolean ofDevice = ordering.scope() == Ordering.Scope.DEVICE;
    if (ordering.acquire() != Ordering.Acquire.NEVER) {
      acquire(warp, lanes, clocks.inBlock.seen);
      if (ofDevice) {
        acquire(warp, lanes, clocks.inDevice.seen);
      }
    }
    if (ordering.releases()) {
      Clock past = knownTo(warp, lanes);
      int time = tick();
      clocks.inBlock.add(lanes, time, past);
      if (ofDevice) {
        clocks.inDevice.add(lanes, time, past);
      }
      hasClocks = true;
    }
  }

  private void acquire(int warp, int lanes, LaneClocks seen) {
    for (int rest = lanes; rest != 0; ) {
      Clock past = seen.of(Integer.numberOfTrailingZeros(rest));
      int alike = 0;
      for (int each = rest; each != 0; each &= each - 1) {
        alike |=
            seen.of(Integer.numberOfTrailingZeros(each)) == past ? Integer.lowestOneBit(each) : 0;
      }
      learn(warp, alike, past);
      rest &= ~alike;
    }
    seen.clear(lanes);
  }

  /** Returns what the last fences of some lanes publish to the block, or to the device. */
  Clock published(int warp, int lanes, boolean toDevice) {
    return warps[warp].fences(toDevice).published(lanes, warps[warp]);
  }
}
