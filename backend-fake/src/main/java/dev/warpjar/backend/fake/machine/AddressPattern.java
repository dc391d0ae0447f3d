package dev.warpjar.backend.fake.machine;

import java.util.Arrays;

/**
 * The 32-bit addresses that a register held at its last use. Unrolled code uses one register with
 * many constant offsets, and then the lowest and the highest address answer for all 32.
 */
final class AddressPattern {
  final int[] addresses = new int[Warp.COUNT];

  private final long[] seen = new long[Warp.COUNT];
  private int lowest;
  private int highest;
  private int differingBits;

  void update(long[] register) {
    if (Arrays.equals(register, seen)) {
      return;
    }
    System.arraycopy(register, 0, seen, 0, Warp.COUNT);
    int first = (int) register[0];
    int least = first;
    int most = first;
    int differing = 0;
    for (int lane = 0; lane < Warp.COUNT; lane++) {
      int address = (int) register[lane];
      addresses[lane] = address;
      least = Math.min(least, address);
      most = Math.max(most, address);
      differing |= address ^ first;
    }
    lowest = least;
    highest = most;
    differingBits = differing;
  }

  /** Tells whether every address plus a bias is that of an aligned access within a page. */
  boolean fits(long bias, int bytes, int pageBytes) {
    long least = lowest + bias;
    return least >= 0
        && highest + bias <= pageBytes - bytes
        && ((least | differingBits) & (bytes - 1)) == 0;
  }
}
