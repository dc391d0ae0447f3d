package dev.warpjar.backend.fake.count;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.memory.Page;
import java.util.Arrays;

/** The addresses of one instruction of a warp in one space, and what a GPU needs to serve them. */
final class WarpAddresses {
  private static final int SECTOR_BYTES = 32;
  private static final int BANKS = 32;
  private static final int WORD_BYTES = 4;

  private final long[] addresses = new long[Lanes.COUNT];
  private final long[] sorted = new long[Lanes.COUNT];
  int lanes;
  int bytes;

  void add(Page page, Located at) {
    bytes = at.bytes;
    lanes |= at.lanes;
    for (int rest = at.lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      addresses[lane] = page.base + at.offsets[lane];
    }
  }

  int sectors() {
    return distinct(lanes, SECTOR_BYTES);
  }

  /** Returns the sectors that the same bytes would fill side by side. */
  int neededSectors() {
    return Math.ceilDiv(distinct(lanes, bytes) * bytes, SECTOR_BYTES);
  }

  /**
   * A wide access is served to half or a quarter of the lanes at a time. A load takes twice as many
   * if each lane has the address of its neighbour, or each that of the lane two away.
   */
  int conflicts(boolean mayPair) {
    int width = Math.max(bytes, WORD_BYTES);
    int together = Lanes.COUNT * WORD_BYTES / width;
    if (mayPair && together < Lanes.COUNT && (isPaired(1) || isPaired(2))) {
      together *= 2;
    }
    int conflicts = 0;
    for (int first = 0; first < Lanes.COUNT; first += together) {
      int[] depths = new int[BANKS * WORD_BYTES / width];
      int deepest = 1;
      for (int i = distinct(lanes & ((Lanes.ALL >>> (Lanes.COUNT - together)) << first), width) - 1;
          i >= 0;
          i--) {
        deepest = Math.max(deepest, ++depths[Math.floorMod(sorted[i], depths.length)]);
      }
      conflicts += deepest - 1;
    }
    return conflicts;
  }

  private boolean isPaired(int distance) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if (((lanes >>> (lane ^ distance)) & 1) != 0
          && addresses[lane] != addresses[lane ^ distance]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Counts the units of a size that some lanes touch, and leaves their numbers in {@link #sorted}.
   */
  private int distinct(int among, int unit) {
    int count = 0;
    for (int rest = among; rest != 0; rest &= rest - 1) {
      sorted[count++] = addresses[Integer.numberOfTrailingZeros(rest)] / unit;
    }
    Arrays.sort(sorted, 0, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (kept == 0 || sorted[i] != sorted[kept - 1]) {
        sorted[kept++] = sorted[i];
      }
    }
    return kept;
  }
}
