package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Copy;
import dev.warpjar.backend.fake.code.Program.Slot;
import dev.warpjar.backend.fake.decode.Lanes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a warp's slots. A slot's are normally the bits in 32 longs. HotSpot vectorizes only
 * arithmetic on arrays of floats, so such results stay floats until something needs their bits.
 */
final class Registers {
  private static final float[] UNUSED = {};
  private static final long CANONICAL_NAN = 0x7FFF_FFFF;

  private static final byte BITS = 0;
  private static final byte BITS_AND_FLOATS = 1;
  private static final byte COPIED_FLOATS = 2;
  private static final byte COMPUTED_FLOATS = 3;

  private final long[][] bits;
  private final float[][] floats;
  private final byte[] forms;

  Registers(Grid grid) {
    List<Slot> slots = grid.program.slots();
    bits = new long[slots.size()][];
    floats = new float[slots.size()][];
    forms = new byte[slots.size()];
    Arrays.fill(floats, UNUSED);
    long heapBytes = 0;
    for (int slot = 0; slot < bits.length; slot++) {
      if (slots.get(slot) instanceof Slot.Constant constant) {
        bits[slot] = constant.values;
      } else {
        bits[slot] = new long[Lanes.COUNT];
        heapBytes += Lanes.COUNT * (Long.BYTES + Float.BYTES);
      }
    }
    grid.reserve(heapBytes);
  }

  /** Returns a slot's bits, to read or write until its floats are next asked for. */
  long[] bits(int slot) {
    if (forms[slot] != BITS) {
      leaveFloats(slot);
    }
    return bits[slot];
  }

  private void leaveFloats(int slot) {
    long[] to = bits[slot];
    float[] from = floats[slot];
    if (forms[slot] == COPIED_FLOATS) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        to[lane] = bitsOf(from[lane]);
      }
    } else if (forms[slot] == COMPUTED_FLOATS) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        to[lane] = Float.isNaN(from[lane]) ? CANONICAL_NAN : bitsOf(from[lane]);
      }
    }
    forms[slot] = BITS;
  }

  private static long bitsOf(float value) {
    return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
  }

  /** Returns a slot's low words as floats, to read. */
  float[] floats(int slot) {
    if (forms[slot] == BITS) {
      copyToFloats(slot);
    }
    return floats[slot];
  }

  private void copyToFloats(int slot) {
    long[] from = bits[slot];
    float[] to = floatsIn(BITS_AND_FLOATS, slot);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      to[lane] = Float.intBitsToFloat((int) from[lane]);
    }
  }

  /** Returns where to put all 32 results of arithmetic. Any NaN will read as the canonical one. */
  float[] floatResults(int slot) {
    return floatsIn(COMPUTED_FLOATS, slot);
  }

  /** Returns where to put all 32 words of a copy. They will read as the same bits. */
  float[] copiedWords(int slot) {
    return floatsIn(COPIED_FLOATS, slot);
  }

  /** Returns a slot's words with their exact bits if it holds floats, and else null. */
  float @Nullable [] wordsIfFloats(int slot) {
    if (forms[slot] == COMPUTED_FLOATS) {
      float[] values = floats[slot];
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        if (Float.isNaN(values[lane])) {
          values[lane] = Float.intBitsToFloat((int) CANONICAL_NAN);
        }
      }
      forms[slot] = COPIED_FLOATS;
    }
    return forms[slot] == BITS ? null : floats[slot];
  }

  /** Returns where to put all 32 new values of a slot. Its old ones may be lost. */
  long[] results(int slot) {
    forms[slot] = BITS;
    return bits[slot];
  }

  /** Copies for all 32 lanes. */
  void copy(Copy copy) {
    if (copy.isFloat) {
      System.arraycopy(floats(copy.source), 0, copiedWords(copy.destination), 0, Lanes.COUNT);
    } else {
      System.arraycopy(bits(copy.source), 0, results(copy.destination), 0, Lanes.COUNT);
    }
  }

  private float[] floatsIn(byte form, int slot) {
    forms[slot] = form;
    if (floats[slot].length == 0) {
      floats[slot] = new float[Lanes.COUNT];
    }
    return floats[slot];
  }

  /** Returns a number that changes when any value does. */
  long fingerprint() {
    long hash = 0;
    for (int slot = 0; slot < bits.length; slot++) {
      hash = 31 * hash + Arrays.hashCode(bits(slot));
    }
    return hash;
  }
}
