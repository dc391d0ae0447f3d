package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import org.jspecify.annotations.Nullable;

/** The flags that tell a kernel what its types leave open, as in scan.cuh. */
final class Traits {
  static final int SIGNED = 1;
  static final int FLOATING = 2;
  static final int BFLOAT = 4;
  static final int REVERSED = 8;
  static final int NAN_FIRST = 16;
  static final int LONG_POSITIONS = 32;
  static final int LONG_OFFSETS = 64;

  private Traits() {}

  static int ofPositions(@Nullable DeviceArray positions) {
    return positions instanceof DeviceArray.OfLong ? LONG_POSITIONS : 0;
  }
}
