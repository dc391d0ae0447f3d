package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.decode.Lanes;

/** One remembered access for each cell of a page. A stamp of 0 stands for none. */
final class Records {
  static final int BYTES_PER_CELL = Long.BYTES + Integer.BYTES;
  static final Records NONE = new Records(0);

  final long[] stamps;
  final int[] sites;

  Records(int cells) {
    stamps = new long[cells];
    sites = new int[cells];
  }

  boolean isEmpty() {
    return stamps.length == 0;
  }

  /** Tells whether the stamps of 32 cells in a row are all below one. */
  boolean isRowBelow(int first, long floor) {
    long below = -1;
    for (int cell = first; cell < (isEmpty() ? 0 : first + Lanes.COUNT); cell++) {
      below &= stamps[cell] - floor;
    }
    return below < 0;
  }

  void set(int cell, long stamp, int site) {
    stamps[cell] = stamp;
    sites[cell] = site;
  }

  /** Adds a flag to the sites of the cells that lie wholly within a range. */
  void mark(int offset, int length, int shift, int flag) {
    int end = isEmpty() ? 0 : (offset + length) >> shift;
    for (int cell = Math.ceilDiv(offset, 1 << shift); cell < end; cell++) {
      sites[cell] |= flag;
    }
  }

  /** Visits the accesses to a range that are not below a floor, and a run of equal ones once. */
  void visit(int offset, int length, int shift, long floor, boolean wrote, AccessVisitor visitor) {
    long last = 0;
    int lastSite = 0;
    for (int cell = offset >> shift; !isEmpty() && cell << shift < offset + length; cell++) {
      if (stamps[cell] >= floor && (stamps[cell] != last || sites[cell] != lastSite)) {
        lastSite = sites[cell];
        last = stamps[cell];
        visitor.visit(Math.max(offset, cell << shift), last, sites[cell], wrote);
      }
    }
  }

  /** Returns a copy in which each cell has become 2^shift cells. */
  Records split(int shift) {
    Records finer = isEmpty() ? this : new Records(stamps.length << shift);
    for (int cell = 0; cell < finer.stamps.length; cell++) {
      finer.set(cell, stamps[cell >> shift], sites[cell >> shift]);
    }
    return finer;
  }
}
