package dev.warpjar;

import java.lang.foreign.MemorySegment;

/** The 16-bit floating-point formats. Narrowing rounds to the nearest, ties to even. */
enum NarrowFloat {
  HALF,
  BFLOAT16;

  short narrow(float value) {
    if (this == HALF) {
      return Float.floatToFloat16(value);
    }
    int bits = Float.floatToIntBits(value); // Its one NaN stays a NaN when rounded.
    return (short) ((bits + 0x7fff + (bits >>> 16 & 1)) >>> 16);
  }

  float widen(short bits) {
    return this == HALF ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
  }

  /** Overwrites an array of this format. */
  void write(float[] values, DeviceArray array) {
    short[] bits = new short[values.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = narrow(values[i]);
    }
    array.copyFrom(MemorySegment.ofArray(bits));
  }

  /** Reads an array of this format. */
  void read(DeviceArray array, float[] values) {
    short[] bits = new short[values.length];
    array.copyTo(MemorySegment.ofArray(bits));
    for (int i = 0; i < bits.length; i++) {
      values[i] = widen(bits[i]);
    }
  }
}
