package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.machine.AddressPattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads of a shared page that its history has not yet taken in. Between two barriers a page is
 * mostly either read or written, so most reads are dropped from here without costing more.
 */
public final class ReadLog {
  private static final int CAPACITY = 1024;
  private static final int REPEATS = 16;

  private final List<Read> reads = new ArrayList<>();
  private int size;
  private long barrierStamp;

  ReadLog() {}

  /** One warp's reads at the same addresses, each plus a bias. The objects are reused. */
  static final class Read {
    final int[] addresses = new int[Integer.SIZE];
    long warpStamp;
    int lanes;
    int bytes;
    int count;
    private final long[] sitesAndBiases = new long[REPEATS];
    private int takings;

    private void add(int site, int bias) {
      sitesAndBiases[count++] = (long) bias << Integer.SIZE | site;
    }

    int site(int nth) {
      return (int) sitesAndBiases[nth];
    }

    int bias(int nth) {
      return (int) (sitesAndBiases[nth] >> Integer.SIZE);
    }
  }

  /** Lets a warp add to its logged read, as long as it neither writes, synchronizes nor pauses. */
  public static final class Bookmark implements AddressPattern.Repeats {
    private @Nullable Read read;
    private int takings;

    void pointAt(Read read) {
      this.read = read;
      takings = read.takings;
    }

    /** Logs another read by the same lanes at the same addresses, or returns false. */
    @Override
    public boolean tryRepeat(int position, int bias, int bytes) {
      Read last = read;
      if (last == null || last.takings != takings || last.bytes != bytes || last.count == REPEATS) {
        return false;
      }
      last.add(Site.of(position, 0), bias);
      return true;
    }
  }

  boolean isFull() {
    return size == CAPACITY;
  }

  /** Forgets the reads if they came before the last barrier, as all or none of them did. */
  void dropBefore(long barrierStamp) {
    size = barrierStamp == this.barrierStamp ? size : 0;
    this.barrierStamp = barrierStamp;
  }

  Read add(WarpAccess access, int[] addresses, int bias) {
    if (size == reads.size()) {
      reads.add(new Read());
    }
    Read read = reads.get(size++);
    System.arraycopy(addresses, 0, read.addresses, 0, Integer.SIZE);
    read.warpStamp = access.clocks.stamp(access.warp);
    read.lanes = access.lanes;
    read.bytes = access.bytes;
    read.count = 0;
    read.add(access.site, bias);
    return read;
  }

  /** Empties the log. What it returns holds until the next read is added. */
  List<Read> take() {
    List<Read> taken = size == 0 ? List.of() : reads.subList(0, size);
    taken.forEach(read -> read.takings++);
    size = 0;
    return taken;
  }
}
