package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.AddressPattern;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.CopyStage;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks each of a warp's accesses for races. */
public final class AccessChecks extends WarpAccess {
  private static final Set<String> COUNTING = Set.of("add", "inc", "dec");

  private final Threads owner;
  private final BlockRaces block;
  private final CommandChecks commands;
  private final Grid grid;
  // These are not a Page and a Mode, since storing a reference for each access is slow under G1.
  private long pageBase;
  private boolean isShared;
  private boolean reads;
  private int lastVolatileStore = -1;
  private int lastVolatileLanes;
  private int lastGuess = -1;
  private long lastRace = -1;

  public AccessChecks(Threads owner, BlockRaces block) {
    super(block.clocks, owner.index);
    this.owner = owner;
    this.block = block;
    grid = owner.block.grid;
    commands = new CommandChecks(owner, block);
  }

  /** Checks an access to shared or global memory, given the lanes that changed it. */
  public void check(Ordering ordering, Mode mode, Page page, Located at, int changed) {
    take(ordering, mode, page, at);
    if (isShared) {
      SharedHistory array = SharedHistory.of(page);
      if (array.owner != block.memory) {
        visit(array.owner);
      }
      if (mode != Mode.READ && array.hasCopies()) {
        findCopies(array.copies());
      }
      findRaces(array.history(), ordering.isStrong() ? array.flags : null, ordering, mode, changed);
      if (ordering.isVolatile() && mode == Mode.WRITE) {
        lastVolatileStore = owner.position();
        lastVolatileLanes = lanes;
      }
    } else {
      Footprint footprint = commands.check(ordering, mode, page, at, changed);
      LaunchHistory history = block.launch.history;
      Flags flags = ordering.isStrong() ? history.flagsOf(footprint) : null;
      findRaces(history.historyOf(footprint), flags, ordering, mode, changed);
    }
  }

  private void visit(SharedOwner peer) {
    int lane = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(lanes);
    peer.onVisit(clocks.stamp(warp) + lane, owner.position(), pageBase + offsets[lane]);
    pageBase = owner.block.addressIn(peer.block.rank, pageBase);
    block.requirePresent(peer, owner, lane, () -> deed(lane));
  }

  @SuppressWarnings("ReferenceEquality")
  private void take(Ordering ordering, Mode mode, Page page, Located at) {
    pageBase = page.base;
    isShared = page.space == Space.SHARED;
    reads = mode == Mode.READ;
    if (offsets != at.offsets) {
      offsets = at.offsets;
    }
    bytes = at.bytes;
    lanes = at.lanes;
    isRow = at.isRow;
    site = Site.of(owner.position(), ordering.isStrong() ? flagsOf(ordering, mode) : 0);
  }

  /** Logs a plain read by all lanes at a pattern's addresses plus a bias, or returns false. */
  public boolean trySharedRead(AddressPattern pattern, int bias, int bytes) {
    ReadLog.Bookmark logged =
        pattern.repeats instanceof ReadLog.Bookmark known ? known : new ReadLog.Bookmark();
    if (pattern.repeats == null) {
      pattern.repeats = logged;
    }
    site = Site.of(owner.position(), 0);
    this.bytes = bytes;
    lanes = Lanes.ALL;
    pattern.isSeen =
        !grid.program.isAsynchronous()
            && pattern.page.defined.isFull()
            && SharedHistory.of(pattern.page)
                .history()
                .tryLog(this, pattern.addresses, bias, logged);
    return pattern.isSeen;
  }

  /**
   * Checks the start or the landing of an asynchronous copy. Its bytes hold no value in between.
   *
   * @return the lanes whose bytes another copy in flight also writes
   */
  public int checkCopy(Page page, Located at, long[] sources, CopyStage stage) {
    boolean hasLanded = stage != CopyStage.STARTS;
    take(Ordering.WEAK, Mode.WRITE, page, at);
    site |= Site.COPIED;
    SharedHistory array = SharedHistory.of(page);
    int changed = 0;
    int contested = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int offset = offsets[lane];
      boolean isThere =
          (at.changed >>> lane & 1) == 0 && page.defined.find(offset, bytes, false) < 0;
      CopiesInFlight.Overlap overlap =
          hasLanded
              ? array.copies().land(offset, bytes)
              : array
                  .copies()
                  .start(
                      offset,
                      bytes,
                      sources[lane],
                      isThere,
                      owner.position(),
                      warp * Lanes.COUNT + lane);
      boolean repeats = overlap == CopiesInFlight.Overlap.REPEATED;
      changed |= repeats ? 0 : 1 << lane;
      contested |= overlap == CopiesInFlight.Overlap.CONTESTED ? 1 << lane : 0;
      if (hasLanded || !repeats) {
        page.defined.setRange(
            offset, bytes, hasLanded && overlap != CopiesInFlight.Overlap.CONTESTED);
      }
    }
    if (!hasLanded) {
      findAsync(array.history(), lanes);
    }
    // The barrier has published the start, and nothing that the thread has done since.
    if (stage != CopyStage.IS_SIGNALLED) {
      array.history().write(this, changed);
    }
    return contested;
  }

  private void findCopies(CopiesInFlight copies) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int word = copies.findWord(offsets[lane], bytes);
      if (word >= 0) {
        owner.report(
            Kind.DATA_RACE,
            lane,
            () ->
                "%s, where a copy that thread %s started with %s may still land. Wait for the copy first, which __syncthreads() does not"
                    .formatted(
                        deed(lane),
                        Messages.point(
                            Block.coordinates(copies.threadOf(word), grid.request.block())),
                        grid.describe(copies.positionOf(word))));
        return;
      }
    }
  }

  private static int flagsOf(Ordering ordering, Mode mode) {
    return Site.STRONG
        | (ordering.scope() == Ordering.Scope.DEVICE ? Site.WIDE : 0)
        | (ordering.isVolatile() ? Site.VOLATILE : 0)
        | (mode == Mode.UPDATE ? Site.UPDATE : 0);
  }

  private void findRaces(
      @Nullable AccessHistory history,
      @Nullable Flags flags,
      Ordering ordering,
      Mode mode,
      int changed) {
    if (flags != null && mode != Mode.WRITE) {
      flags.acquire(this, ordering.acquire());
    }
    if (history != null) {
      findAsync(history, changed);
    }
    if (history != null && mode == Mode.READ) {
      history.read(this);
    } else if (history != null) {
      history.write(this, changed);
    }
    if (flags != null && mode != Mode.READ) {
      flags.release(this, ordering);
    }
  }

  private void findAsync(AccessHistory history, int changed) {
    for (int rest = history.hasAsync() ? lanes : 0; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long mine = clocks.stamp(warp) + lane;
      history
          .async()
          .visit(
              offsets[lane],
              bytes,
              isShared ? clocks.startStamp() : 1,
              !reads && (changed >>> lane & 1) != 0,
              (_, stamp, earlierSite, wrote) -> {
                if (!Site.has(site & earlierSite, Site.STRONG) && !clocks.isBefore(stamp, mine)) {
                  owner.report(
                      Kind.DATA_RACE,
                      lane,
                      () -> deed(lane) + block.describeInFlight(stamp, earlierSite, wrote));
                }
              });
    }
  }

  private String deed(int lane) {
    Mode mode = reads ? Mode.READ : Site.has(site, Site.UPDATE) ? Mode.UPDATE : Mode.WRITE;
    return Places.deed(
        owner, lane, mode, bytes, isShared ? Space.SHARED : Space.GLOBAL, pageBase + offsets[lane]);
  }

  @Override
  protected void onRace(int lane, long earlierStamp, int earlierSite, boolean earlierWrote) {
    long pair = (long) site << Integer.SIZE | earlierSite;
    if (pair == lastRace) {
      return;
    }
    lastRace = pair;
    boolean sameBlock =
        BlockClocks.blockOf(earlierStamp) == BlockClocks.blockOf(clocks.stamp(warp));
    String remedy =
        Site.has(site & earlierSite, Site.STRONG)
            ? "Give both the scope of the device"
            : !sameBlock
                ? (isShared
                    ? "Put cluster.sync() between them, or use atomics"
                    : "Use atomics, fences on both sides of a flag, or two launches")
                : BlockClocks.threadOf(earlierStamp) / Lanes.COUNT == warp
                    ? "Put __syncwarp() or __syncthreads() between them, or use atomics"
                    : "Put __syncthreads() between them, or use atomics";
    Supplier<String> deed = () -> race(lane, earlierStamp, earlierSite, earlierWrote, remedy);
    int read = reads ? site : earlierWrote ? -1 : earlierSite;
    if (read >= 0 && !Site.has(read, Site.STRONG) && Site.has(site | earlierSite, Site.UPDATE)) {
      block.launch.guesses.suspect(
          Site.position(read), () -> owner.message(Kind.DATA_RACE, lane, deed.get()));
    } else {
      owner.report(Kind.DATA_RACE, lane, deed);
    }
  }

  private String race(int lane, long stamp, int earlierSite, boolean wrote, String remedy) {
    return deed(lane) + block.describeUnordered(stamp, earlierSite, wrote) + remedy;
  }

  /** Reports lanes that stored side by side and then read each other's values: lockstep. */
  @Override
  protected void onVolatileExchange(int lane, long earlierStamp, int earlierSite) {
    if (reads
        && isShared
        && BlockClocks.threadOf(earlierStamp) / Lanes.COUNT == warp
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
      block.launch.guesses.excuse(Site.position(readSite));
    }
  }

  /** An atomic that counts, and whose result nobody reads, lets a stale guess stand. */
  private static boolean checksTheValue(Step atomic) {
    return atomic.flow().resultIsRead()
        || atomic.line().instruction().modifiers().stream().noneMatch(COUNTING::contains);
  }
}
