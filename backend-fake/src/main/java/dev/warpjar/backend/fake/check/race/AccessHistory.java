package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the races in one page during one launch.
 *
 * <p>The page is cut into cells as large as its smallest access. Each remembers its last plain
 * write, its last strong write, and two reads: the oldest since a barrier, and the newest by
 * another thread. So a race may be missed, but every one reported is between two real accesses.
 */
public final class AccessHistory {
  private static final int LARGEST_CELL_SHIFT = 4;

  private final int pageBytes;
  private final boolean isShared;
  private final LongConsumer onGrowth;
  private final ReadLog log = new ReadLog();
  private int shift = LARGEST_CELL_SHIFT;
  private long heapBytes;
  private long lastWrite;
  private boolean hasCells;
  private @Nullable RowHistory rows;
  private @Nullable AsyncHistory async;
  private Records writes = Records.NONE;
  private Records strongWrites = Records.NONE;
  private Records oldReads = Records.NONE;
  private Records newReads = Records.NONE;

  /** Takes what to tell of each gain in the bytes that the history takes on the heap. */
  public AccessHistory(int pageBytes, boolean isShared, LongConsumer onGrowth) {
    this.pageBytes = pageBytes;
    this.isShared = isShared;
    this.onGrowth = onGrowth;
  }

  long heapBytes() {
    return heapBytes;
  }

  private Records newRecords() {
    return counted(new Records(cells()), Records.NONE);
  }

  private int cells() {
    return Math.ceilDiv(pageBytes, 1 << LARGEST_CELL_SHIFT) << (LARGEST_CELL_SHIFT - shift);
  }

  private Records counted(Records larger, Records smaller) {
    grow((long) Records.BYTES_PER_CELL * (larger.stamps.length - smaller.stamps.length));
    return larger;
  }

  private void grow(long bytes) {
    heapBytes += bytes;
    onGrowth.accept(bytes);
  }

  boolean hasAsync() {
    return async != null;
  }

  AsyncHistory async() {
    if (async == null) {
      async = new AsyncHistory(pageBytes, this::grow);
    }
    return async;
  }

  /** Visits the threads' writes to a range, and their reads if asked, since the cluster started. */
  void visit(int offset, int length, BlockClocks clocks, boolean withReads, AccessVisitor visitor) {
    useCells();
    long floor = isShared ? clocks.startStamp() : 1;
    writes.visit(offset, length, shift, floor, true, visitor);
    strongWrites.visit(offset, length, shift, floor, true, visitor);
    if (withReads) {
      takeInLog(clocks.sharedFloor());
      oldReads.visit(offset, length, shift, floor, false, visitor);
      newReads.visit(offset, length, shift, floor, false, visitor);
    }
  }

  /** Notes that a copy has overwritten what threads wrote to a range. */
  void excuseFromFence(int offset, int length) {
    writes.mark(offset, length, shift, Site.COPIED);
    strongWrites.mark(offset, length, shift, Site.COPIED);
  }

  private void fitCellsTo(int bytes) {
    int finer = shift - Integer.numberOfTrailingZeros(bytes);
    if (finer > 0) {
      shift -= finer;
      writes = counted(writes.split(finer), writes);
      strongWrites = counted(strongWrites.split(finer), strongWrites);
      oldReads = counted(oldReads.split(finer), oldReads);
      newReads = counted(newReads.split(finer), newReads);
    }
  }

  /** Returns what the stamps that cannot race are below. Only one cluster uses a shared page. */
  private long floor(WarpAccess access) {
    return isShared ? access.clocks.sharedFloor() : 1;
  }

  /** Remembers an access by its row, or else returns false and uses cells from now on. */
  private boolean tryRow(WarpAccess access, boolean isWrite, int changed) {
    if (hasCells || isShared) {
      return false;
    }
    if (rows == null && RowHistory.suits(access)) {
      rows = new RowHistory(pageBytes, access.bytes);
      grow(rows.heapBytes());
    }
    if (rows != null && rows.tryAdd(access, isWrite, changed)) {
      return true;
    }
    useCells();
    return false;
  }

  private void useCells() {
    hasCells = true;
    if (rows != null) {
      takeIn(rows);
      rows = null;
    }
  }

  private void takeIn(RowHistory earlier) {
    fitCellsTo(earlier.bytes());
    earlier.forEachAccess(
        (offset, stamp, site, wrote) -> {
          if (wrote) {
            writes = writes.isEmpty() ? newRecords() : writes;
            lastWrite = stamp;
          } else {
            oldReads = oldReads.isEmpty() ? newRecords() : oldReads;
          }
          for (int part = 0; part < earlier.bytes(); part += 1 << shift) {
            (wrote ? writes : oldReads).set((offset + part) >> shift, stamp, site);
          }
        });
  }

  /** Checks and remembers a read. */
  public void read(WarpAccess access) {
    if (tryRow(access, false, 0)) {
      return;
    }
    fitCellsTo(access.bytes);
    long barrier = access.clocks.barrierStamp();
    for (int part = 0; lastWrite >= floor(access) && part < access.bytes; part += 1 << shift) {
      findWrites(access, access.lanes, part, writes);
      findWrites(access, access.lanes, part, strongWrites);
    }
    if (isShared) {
      log(access, access.offsets, 0);
    } else if (!Site.has(access.site, Site.STRONG)) {
      // A poll in global memory is not kept: whoever ends it may well reset the flag.
      long warpStamp = access.clocks.stamp(access.warp);
      remember(warpStamp, access.site, access.offsets, 0, access.lanes, access.bytes, barrier);
    }
  }

  /**
   * As {@link #read} of a shared page, with each lane's offset given as an address plus a bias.
   * Returns false, having done nothing, if anything has been written since the last barrier.
   */
  public boolean tryLog(WarpAccess access, int[] addresses, int bias, ReadLog.Bookmark bookmark) {
    if (lastWrite >= access.clocks.sharedFloor()) {
      return false;
    }
    fitCellsTo(access.bytes);
    bookmark.pointAt(log(access, addresses, bias));
    return true;
  }

  private ReadLog.Read log(WarpAccess access, int[] addresses, int bias) {
    long barrier = access.clocks.sharedFloor();
    log.dropBefore(barrier);
    if (log.isFull()) {
      takeInLog(barrier);
    }
    return log.add(access, addresses, bias);
  }

  private void takeInLog(long barrier) {
    log.dropBefore(barrier);
    for (ReadLog.Read read : log.take()) {
      for (int i = 0; i < read.count; i++) {
        remember(
            read.warpStamp,
            read.site(i),
            read.addresses,
            read.bias(i),
            read.lanes,
            read.bytes,
            barrier);
      }
    }
  }

  private void findWrites(WarpAccess access, int lanes, int part, Records records) {
    if (records.isEmpty()) {
      return;
    }
    long floor = floor(access);
    long[] stamps = records.stamps;
    int[] offsets = access.offsets;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int cell = (offsets[lane] + part) >> shift;
      if (stamps[cell] >= floor && !Site.has(records.sites[cell], Site.SILENT)) {
        judge(access, lane, records, cell, true);
        records.sites[cell] |= (records.sites[cell] & access.site & Site.STRONG) * Site.SEEN;
      }
    }
  }

  private void remember(
      long warpStamp, int site, int[] addresses, int bias, int lanes, int bytes, long barrier) {
    if (oldReads.isEmpty()) {
      oldReads = newRecords();
    }
    Records old = oldReads;
    long floor = isShared ? barrier : 1;
    for (int part = 0; part < bytes; part += 1 << shift) {
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        int cell = (addresses[lane] + bias + part) >> shift;
        long mine = warpStamp + lane;
        long kept = old.stamps[cell];
        if (kept < floor
            || BlockClocks.isSameThread(kept, mine)
            || (BlockClocks.blockOf(kept) == BlockClocks.blockOf(mine) && kept < barrier)) {
          old.set(cell, mine, site);
          continue;
        }
        if (newReads.isEmpty()) {
          newReads = newRecords();
        }
        newReads.set(cell, mine, site);
      }
    }
  }

  /** Checks and remembers a write or an atomic, given the lanes that changed the bytes. */
  public void write(WarpAccess access, int changed) {
    if (tryRow(access, true, changed)) {
      return;
    }
    fitCellsTo(access.bytes);
    boolean strong = Site.has(access.site, Site.STRONG);
    boolean updates = Site.has(access.site, Site.UPDATE);
    if (strong && strongWrites.isEmpty()) {
      strongWrites = newRecords();
    } else if (!strong && writes.isEmpty()) {
      writes = newRecords();
    }
    Records own = strong ? strongWrites : writes;
    long floor = floor(access);
    long warpStamp = access.clocks.stamp(access.warp);
    lastWrite = warpStamp;
    takeInLog(access.clocks.sharedFloor());
    if (!strong
        && access.isRow
        && access.bytes == 1 << shift
        && tryWriteRow(access, changed, floor, warpStamp)) {
      return;
    }
    for (int part = 0; part < access.bytes; part += 1 << shift) {
      if (updates) {
        findWrites(access, access.lanes & ~changed, part, writes);
        findWrites(access, access.lanes & ~changed, part, strongWrites);
      }
      for (int rest = access.lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        int cell = (access.offsets[lane] + part) >> shift;
        long mine = warpStamp + lane;
        if (updates) {
          findGuess(access, oldReads, cell, mine);
          findGuess(access, newReads, cell, mine);
        }
        if ((changed >>> lane & 1) != 0) {
          check(access, lane, writes, cell, floor, true);
          check(access, lane, strongWrites, cell, floor, true);
          check(access, lane, oldReads, cell, floor, false);
          check(access, lane, newReads, cell, floor, false);
          own.set(cell, mine, access.site);
        } else if (!updates && !isRecentlyOwn(access, own.stamps[cell], mine)) {
          own.set(cell, mine, access.site | Site.SILENT);
        }
      }
    }
  }

  /** Remembers a plain write to a row of cells, or returns false if any has a recent access. */
  private boolean tryWriteRow(WarpAccess access, int changed, long floor, long warpStamp) {
    int first = access.offsets[0] >> shift;
    if (!writes.isRowBelow(first, floor)
        || !strongWrites.isRowBelow(first, floor)
        || !oldReads.isRowBelow(first, floor)
        || !newReads.isRowBelow(first, floor)) {
      return false;
    }
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      writes.set(
          first + lane, warpStamp + lane, access.site | (~changed >>> lane & 1) * Site.SILENT);
    }
    return true;
  }

  private static boolean isRecentlyOwn(WarpAccess access, long stamp, long mine) {
    return stamp >= access.clocks.barrierStamp() && BlockClocks.isSameThread(stamp, mine);
  }

  private static void findGuess(WarpAccess access, Records reads, int cell, long mine) {
    if (!reads.isEmpty() && isRecentlyOwn(access, reads.stamps[cell], mine)) {
      access.onGuess(reads.sites[cell]);
    }
  }

  private static void check(
      WarpAccess access, int lane, Records records, int cell, long floor, boolean wrote) {
    if (!records.isEmpty() && records.stamps[cell] >= floor) {
      judge(access, lane, records, cell, wrote);
    }
  }

  private static void judge(WarpAccess access, int lane, Records records, int cell, boolean wrote) {
    long stamp = records.stamps[cell];
    int site = records.sites[cell];
    long mine = access.clocks.stamp(access.warp) + lane;
    int both = site & access.site;
    boolean sameBlock = BlockClocks.blockOf(stamp) == BlockClocks.blockOf(mine);
    if (Site.has(both, Site.STRONG)
        && (sameBlock || Site.has(both, Site.WIDE) || access.clocks.isNear(stamp))) {
      if (wrote
          && sameBlock
          && Site.has(both, Site.VOLATILE)
          && !access.clocks.isBefore(stamp, mine)) {
        access.onVolatileExchange(lane, stamp, site);
      }
    } else if (!(Site.has(site, Site.SEEN) && !Site.has(access.site, Site.STRONG))
        && !access.clocks.isBefore(stamp, mine)) {
      access.onRace(lane, stamp, site, wrote);
    }
  }
}
