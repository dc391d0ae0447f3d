package dev.warpjar;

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

  short[] narrow(float[] values) {
    short[] bits = new short[values.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = narrow(values[i]);
    }
    return bits;
  }

  float[] widen(short[] bits) {
    float[] values = new float[bits.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          this == HALF ? Float.float16ToFloat(bits[i]) : Float.intBitsToFloat(bits[i] << 16);
    }
    return values;
  }
}
