package dev.warpjar;

import java.lang.foreign.MemorySegment;

/** The 8-bit floating-point formats. As in CUDA, narrowing rounds to even and saturates. */
enum Float8 {
  E4M3(3, 7, 0x7e),
  E5M2(2, 15, 0x7b);

  private static final int SIGN = 0x80;
  private static final int NAN = 0x7f;

  private final int fractionBits;
  private final int bias;
  private final int largest;

  Float8(int fractionBits, int bias, int largest) {
    this.fractionBits = fractionBits;
    this.bias = bias;
    this.largest = largest;
  }

  byte narrow(float value) {
    if (Float.isNaN(value)) {
      return NAN;
    }
    int exponent = Math.max(Math.getExponent(value), 1 - bias);
    double steps = Math.rint(Math.scalb((double) Math.abs(value), fractionBits - exponent));
    // The steps include the leading one, so rounding up carries into the exponent.
    int magnitude = (int) Math.min(((exponent + bias - 1) << fractionBits) + steps, largest);
    return (byte) (magnitude | (Float.floatToRawIntBits(value) < 0 ? SIGN : 0));
  }

  float widen(byte bits) {
    int magnitude = bits & NAN;
    int exponent = Math.max(magnitude >> fractionBits, 1);
    int steps = magnitude - ((exponent - 1) << fractionBits);
    float value = Math.scalb((float) steps, exponent - bias - fractionBits);
    if (magnitude > largest) {
      value = this == E5M2 && magnitude == largest + 1 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return bits < 0 ? -value : value;
  }

  /** Overwrites an array of this format. */
  void write(float[] values, DeviceArray array) {
    byte[] bits = new byte[values.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = narrow(values[i]);
    }
    array.copyFrom(MemorySegment.ofArray(bits));
  }

  /** Reads an array of this format. */
  void read(DeviceArray array, float[] values) {
    byte[] bits = new byte[values.length];
    array.copyTo(MemorySegment.ofArray(bits));
    for (int i = 0; i < bits.length; i++) {
      values[i] = widen(bits[i]);
    }
  }
}
