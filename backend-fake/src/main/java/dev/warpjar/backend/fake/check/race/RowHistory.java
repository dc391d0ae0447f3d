package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;

/**
 * The history of a global page, as long as warps use it only in whole rows, and no two the same.
 * That is how most kernels use most pages, and it takes one record for 32 accesses.
 */
final class RowHistory {
  private final int bytes;
  private final int rowShift;
  private final Records reads;
  private final Records writes;

  /** For each row that has been written, the lanes that changed it. */
  private final int[] changedLanes;

  /** Takes the size of each lane's access. */
  RowHistory(int pageBytes, int bytes) {
    this.bytes = bytes;
    rowShift = Integer.numberOfTrailingZeros(Lanes.COUNT * bytes);
    changedLanes = new int[pageBytes >> rowShift];
    reads = new Records(changedLanes.length);
    writes = new Records(changedLanes.length);
  }

  static boolean suits(WarpAccess access) {
    return access.isRow
        && !Site.has(access.site, Site.STRONG)
        && (access.offsets[0] & (Lanes.COUNT * access.bytes - 1)) == 0;
  }

  int bytes() {
    return bytes;
  }

  long heapBytes() {
    return (2L * Records.BYTES_PER_CELL + Integer.BYTES) * changedLanes.length;
  }

  /** Remembers an access that cannot race, since each lane has its bytes to itself; else false. */
  boolean tryAdd(WarpAccess access, boolean isWrite, int changed) {
    if (access.bytes != bytes || !suits(access)) {
      return false;
    }
    int row = access.offsets[0] >> rowShift;
    long mine = access.clocks.stamp(access.warp);
    if (!isOwn(reads.stamps[row], mine) || !isOwn(writes.stamps[row], mine)) {
      return false;
    }
    if (!isWrite) {
      reads.set(row, mine, access.site);
    } else if (writes.stamps[row] == 0 || changed == Lanes.ALL) {
      writes.set(row, mine, access.site);
      changedLanes[row] = changed;
    } else {
      return false;
    }
    return true;
  }

  private static boolean isOwn(long stamp, long mine) {
    return stamp == 0 || BlockClocks.isSameThread(stamp, mine);
  }

  void forEachAccess(AccessVisitor visitor) {
    for (int row = 0; row < changedLanes.length; row++) {
      for (int lane = 0;
          lane < Lanes.COUNT && (reads.stamps[row] | writes.stamps[row]) != 0;
          lane++) {
        int offset = (row << rowShift) + lane * bytes;
        if (reads.stamps[row] != 0) {
          visitor.visit(offset, reads.stamps[row] + lane, reads.sites[row], false);
        }
        if (writes.stamps[row] != 0) {
          int silence = (changedLanes[row] >>> lane & 1) == 0 ? Site.SILENT : 0;
          visitor.visit(offset, writes.stamps[row] + lane, writes.sites[row] | silence, true);
        }
      }
    }
  }
}
