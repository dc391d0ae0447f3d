package dev.warpjar.benchmarks.runtime;

import java.util.HashMap;
import java.util.Map;

/** One array of each size, shared by all contenders and filled with a pattern. */
final class HostArrays {
  private static final Map<Integer, float[]> BY_BYTES = new HashMap<>();

  private HostArrays() {}

  static float[] of(int bytes) {
    return BY_BYTES.computeIfAbsent(bytes, HostArrays::patterned);
  }

  private static float[] patterned(int bytes) {
    float[] array = new float[bytes / Float.BYTES];
    for (int i = 0; i < array.length; i++) {
      array[i] = (i * 0x9E37_79B9) >>> 8;
    }
    return array;
  }
}
