package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.machine.Access.Mode;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.AccessHistory;
import dev.warpjar.backend.fake.race.BlockClocks;
import dev.warpjar.backend.fake.race.Flags;
import dev.warpjar.backend.fake.race.Footprint;
import dev.warpjar.backend.fake.race.Footprint.Use;
import dev.warpjar.backend.fake.race.Site;
import dev.warpjar.backend.fake.race.WarpAccess;
import dev.warpjar.fake.Finding.Kind;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks each of a warp's accesses for races, missing waits and undefined bytes. */
final class AccessChecks extends WarpAccess {
  private static final Set<String> COUNTING = Set.of("add", "inc", "dec");

  private final Warp owner;
  private final Grid grid;
  // These are not a Page and a Mode, since storing a reference for each access is slow under G1.
  private long pageBase;
  private boolean isShared;
  private boolean reads;
  private int lastVolatileStore = -1;
  private int lastVolatileLanes;
  private int lastGuess = -1;
  private long lastRace = -1;

  AccessChecks(Warp owner, BlockClocks clocks, int[] offsets) {
    super(clocks, owner.index, offsets);
    this.owner = owner;
    grid = owner.block.grid;
  }

  /** Checks an access that has just been made. A global page's monitor must be held. */
  void check(Ordering ordering, Mode mode, Page page, int bytes, int lanes, int changed) {
    if (page.space == Space.PARAM) {
      return;
    }
    pageBase = page.base;
    isShared = page.space == Space.SHARED;
    reads = mode == Mode.READ;
    this.bytes = bytes;
    this.lanes = lanes;
    site = Site.of(owner.position(), ordering.isStrong() ? flagsOf(ordering, mode) : 0);
    // The first value in fresh memory is a change, even where it equals what lay there.
    int written = changed | owner.undefined.onAccess(mode, page, offsets, bytes, lanes);
    if (isShared) {
      SharedArray array = owner.block.sharedArrayOf(page);
      findRaces(array.history(), ordering.isStrong() ? array.flags : null, mode, written);
      if (ordering.isVolatile() && mode == Mode.WRITE) {
        lastVolatileStore = owner.position();
        lastVolatileLanes = lanes;
      }
    } else if (page.space == Space.GLOBAL) {
      Footprint footprint = page.footprints.of(grid.ticket);
      findMissingWaits(footprint, ordering.isStrong(), mode, written);
      Flags flags = ordering.isStrong() ? grid.history.flagsOf(footprint) : null;
      findRaces(grid.history.historyOf(footprint), flags, mode, written);
    }
  }

  /** As {@link #check}, for a plain read by all lanes at a pattern's addresses plus a bias. */
  void checkSharedRead(AddressPattern pattern, int bias, int bytes) {
    int readSite = Site.of(owner.position(), 0);
    if (!pattern.logged.tryRepeat(bias, readSite, bytes)) {
      checkFirstSharedRead(pattern, bias, readSite, bytes);
    }
  }

  private void checkFirstSharedRead(AddressPattern pattern, int bias, int readSite, int bytes) {
    SharedArray array = pattern.array;
    site = readSite;
    this.bytes = bytes;
    lanes = Warp.ALL;
    if (!array.page.defined.isFull()
        || !array.history().tryLog(this, pattern.addresses, bias, pattern.logged)) {
      for (int lane = 0; lane < Warp.COUNT; lane++) {
        offsets[lane] = pattern.addresses[lane] + bias;
      }
      check(Ordering.WEAK, Mode.READ, array.page, bytes, Warp.ALL, 0);
    }
  }

  private static int flagsOf(Ordering ordering, Mode mode) {
    return Site.STRONG
        | (ordering.scope() == Ordering.Scope.DEVICE ? Site.WIDE : 0)
        | (ordering.isVolatile() ? Site.VOLATILE : 0)
        | (mode == Mode.UPDATE ? Site.UPDATE : 0);
  }

  private void findRaces(
      @Nullable AccessHistory history, @Nullable Flags flags, Mode mode, int changed) {
    if (flags != null && mode != Mode.WRITE) {
      flags.acquire(this);
    }
    if (history != null && mode == Mode.READ) {
      history.read(this);
    } else if (history != null) {
      history.write(this, changed);
    }
    if (flags != null && mode != Mode.READ) {
      flags.release(this);
    }
  }

  private void findMissingWaits(Footprint footprint, boolean strong, Mode mode, int changed) {
    Use use = strong ? Use.STRONG_WRITE : mode == Mode.READ ? Use.READ : Use.WRITE;
    int using = !strong || mode == Mode.WRITE ? lanes : changed;
    for (int rest = footprint.hasRivals() ? lanes : 0; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if ((using >>> lane & 1) != 0) {
        Footprint.Clash clash = footprint.findClash(use, offsets[lane], bytes);
        if (clash != null) {
          owner.report(Kind.MISSING_WAIT, lane, () -> deed(lane) + Messages.clash(clash));
        }
      }
      if (strong && mode != Mode.WRITE) {
        footprint.poll(offsets[lane], bytes);
      }
    }
    if (using != 0) {
      footprint.bytes(use).addAll(offsets, using, bytes);
    }
  }

  private String deed(int lane) {
    Mode mode = reads ? Mode.READ : Site.has(site, Site.UPDATE) ? Mode.UPDATE : Mode.WRITE;
    return Messages.deed(
        owner, lane, mode, bytes, isShared ? Space.SHARED : Space.GLOBAL, pageBase + offsets[lane]);
  }

  @Override
  protected void onRace(int lane, long earlierStamp, int earlierSite, boolean earlierWrote) {
    long pair = (long) site << Integer.SIZE | earlierSite;
    if (pair == lastRace) {
      return;
    }
    lastRace = pair;
    boolean sameBlock = BlockClocks.blockOf(earlierStamp) == owner.block.number();
    String remedy =
        Site.has(site & earlierSite, Site.STRONG)
            ? "Give both the scope of the device"
            : !sameBlock
                ? "Use atomics, a fence before the flag, or two launches"
                : BlockClocks.threadOf(earlierStamp) / Warp.COUNT == warp
                    ? "Put __syncwarp() or __syncthreads() between them, or use atomics"
                    : "Put __syncthreads() between them, or use atomics";
    Supplier<String> deed = () -> race(lane, earlierStamp, earlierSite, earlierWrote, remedy);
    int read = reads ? site : earlierWrote ? -1 : earlierSite;
    if (read >= 0 && !Site.has(read, Site.STRONG) && Site.has(site | earlierSite, Site.UPDATE)) {
      grid.guesses.suspect(
          Site.position(read), () -> Messages.of(Kind.DATA_RACE, owner, lane, deed.get()));
    } else {
      owner.report(Kind.DATA_RACE, lane, deed);
    }
  }

  private String race(int lane, long stamp, int earlierSite, boolean wrote, String remedy) {
    long block = isShared ? owner.block.number() : BlockClocks.blockOf(stamp);
    return "%s, which block %s, thread %s %s with %s, and nothing orders the two. %s"
        .formatted(
            deed(lane),
            Messages.point(Block.coordinates(block, grid.request.grid())),
            Messages.point(Block.coordinates(BlockClocks.threadOf(stamp), grid.request.block())),
            wrote ? "wrote" : "read",
            Messages.step(grid, Site.position(earlierSite)),
            remedy);
  }

  /** Reports lanes that stored side by side and then read each other's values: lockstep. */
  @Override
  protected void onVolatileExchange(int lane, long earlierStamp, int earlierSite) {
    if (reads
        && isShared
        && BlockClocks.threadOf(earlierStamp) / Warp.COUNT == warp
        && Site.position(earlierSite) == lastVolatileStore
        && (lastVolatileLanes >>> lane & 1) != 0) {
      String remedy = "Put __syncwarp() between them: volatile does not keep a warp in lockstep";
      owner.report(Kind.DATA_RACE, lane, () -> race(lane, earlierStamp, earlierSite, true, remedy));
    }
  }

  @Override
  protected void onGuess(int readSite) {
    if (readSite != lastGuess && checksTheValue(owner.step())) {
      lastGuess = readSite;
      grid.guesses.excuse(Site.position(readSite));
    }
  }

  /** An atomic that counts, and whose result nobody reads, lets a stale guess stand. */
  private static boolean checksTheValue(Step atomic) {
    return atomic.flow().resultIsRead()
        || atomic.line().instruction().modifiers().stream().noneMatch(COUNTING::contains);
  }
}
