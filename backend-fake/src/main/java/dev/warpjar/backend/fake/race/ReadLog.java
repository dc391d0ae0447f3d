package dev.warpjar.backend.fake.race;

import java.util.ArrayList;
import java.util.List;

/**
 * Reads of a shared page that its history has not yet taken in. Between two barriers a page is
 * mostly either read or written, so most reads are dropped from here without costing more.
 */
final class ReadLog {
  private static final int CAPACITY = 1024;

  private final List<Read> reads = new ArrayList<>();
  private int size;

  /** One warp's read. The objects are reused. */
  static final class Read {
    final int[] offsets = new int[Integer.SIZE];
    long warpStamp;
    int lanes;
    int bytes;
    int site;
  }

  boolean isFull() {
    return size == CAPACITY;
  }

  /** Forgets the reads if they came before the last barrier, as all or none of them did. */
  void dropBefore(long barrierStamp) {
    size = size > 0 && reads.getFirst().warpStamp < barrierStamp ? 0 : size;
  }

  void add(WarpAccess access) {
    if (size == reads.size()) {
      reads.add(new Read());
    }
    Read read = reads.get(size++);
    System.arraycopy(access.offsets, 0, read.offsets, 0, read.offsets.length);
    read.warpStamp = access.clocks.stamp(access.warp);
    read.lanes = access.lanes;
    read.bytes = access.bytes;
    read.site = access.site;
  }

  /** Empties the log. What it returns holds until the next read is added. */
  List<Read> take() {
    List<Read> taken = size == 0 ? List.of() : reads.subList(0, size);
    size = 0;
    return taken;
  }
}
