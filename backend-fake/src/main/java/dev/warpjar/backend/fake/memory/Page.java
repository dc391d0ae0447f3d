package dev.warpjar.backend.fake.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of bytes: a piece of an allocation, a shared variable, or a warp's stacks. A global page's
 * monitor makes accesses atomic, and guards what the checks know about it.
 */
public final class Page {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle FLOATS = view(float[].class);
  private static final VarHandle LONGS = view(long[].class);
  private static final ValueLayout ROW_FLOAT =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** What fresh memory holds: a NaN in every floating-point type, and no plausible integer. */
  public static final long POISON = 0x7FFB_7FFB_7FFB_7FFBL;

  public final Space space;

  /** The address of the first byte, in the page's own space. */
  public final long base;

  public final byte[] bytes;

  /** The bytes that hold a value. Only the checks keep this up to date. */
  public final ByteSet defined;

  /** What an observer keeps about the page. A global one starts with its uniform page's. */
  public @Nullable Object notes;

  /** Takes each change in the heap that the notes need. */
  public final LongConsumer onHeapChange;

  /** Where a mapped page's bytes really are; null for any other. */
  public final @Nullable HostBytes host;

  public Page(Space space, long base, int size) {
    this(space, base, size, null, _ -> {});
  }

  Page(Space space, long base, int size, @Nullable HostBytes host, LongConsumer onHeapChange) {
    this.host = host;
    this.space = space;
    this.base = base;
    this.bytes = new byte[size];
    this.defined = new ByteSet(size);
    this.onHeapChange = onHeapChange;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  private static int getInt(byte[] bytes, int offset) {
    return (int) INTS.get(bytes, offset);
  }

  private static void putInt(byte[] bytes, int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  /** Reads a word of a page's bytes as a float with the same bits. */
  public static float getFloat(byte[] bytes, int offset) {
    return (float) FLOATS.get(bytes, offset);
  }

  /** Reads a word at each of 32 offsets plus a bias, and extends it with zeros. */
  public void gatherWords(int[] offsets, int bias, long[] values) {
    byte[] from = bytes;
    for (int i = 0; i < Integer.SIZE; i++) {
      values[i] = Integer.toUnsignedLong(getInt(from, offsets[i] + bias));
    }
  }

  /** Reads 32 words in a row, as floats with the same bits. */
  public void readRow(int offset, float[] values) {
    MemorySegment.copy(MemorySegment.ofArray(bytes), ROW_FLOAT, offset, values, 0, Integer.SIZE);
  }

  /** Writes 32 floats in a row. */
  public void writeRow(int offset, float[] values) {
    MemorySegment.copy(values, 0, MemorySegment.ofArray(bytes), ROW_FLOAT, offset, Integer.SIZE);
  }

  /** Returns the mask of the 32 floats that differ from the words of a row. */
  public int differences(int offset, float[] values) {
    byte[] row = bytes;
    int differing = 0;
    for (int i = 0; i < Integer.SIZE; i++) {
      int difference = getInt(row, offset + i * Integer.BYTES) ^ Float.floatToRawIntBits(values[i]);
      differing |= (difference | -difference) >>> 31 << i;
    }
    return differing;
  }

  /**
   * Writes a word at each of 32 offsets plus a bias, and returns the mask of those that differed.
   */
  public int scatterWords(int[] offsets, int bias, long[] values) {
    byte[] to = bytes;
    int changed = 0;
    for (int i = 0; i < Integer.SIZE; i++) {
      // A branch here would follow the data, and be mispredicted.
      int difference = getInt(to, offsets[i] + bias) ^ (int) values[i];
      changed |= (difference | -difference) >>> 31 << i;
      putInt(to, offsets[i] + bias, (int) values[i]);
    }
    return changed;
  }

  /** Reads 1, 2, 4 or 8 bytes, and extends their sign. */
  public long get(int offset, int size) {
    return switch (size) {
      case 4 -> getInt(bytes, offset);
      case 8 -> (long) LONGS.get(bytes, offset);
      case 2 -> (short) SHORTS.get(bytes, offset);
      default -> bytes[offset];
    };
  }

  /** Writes the low 1, 2, 4 or 8 bytes of a value. */
  public void put(int offset, int size, long value) {
    switch (size) {
      case 4 -> putInt(bytes, offset, (int) value);
      case 8 -> LONGS.set(bytes, offset, value);
      case 2 -> SHORTS.set(bytes, offset, (short) value);
      default -> bytes[offset] = (byte) value;
    }
  }

  /** Writes a range as if a value lay at every multiple of 8. */
  public void fill(int offset, int length, long pattern) {
    int filled = Math.min(Long.BYTES, length);
    for (int at = offset; at < offset + filled; at++) {
      bytes[at] = (byte) (pattern >>> (at % Long.BYTES * Byte.SIZE));
    }
    for (; filled < length; filled *= 2) {
      System.arraycopy(bytes, offset, bytes, offset + filled, Math.min(filled, length - filled));
    }
  }

  /** As {@link #put}, and tells whether any byte is now different. */
  public boolean change(int offset, int size, long value) {
    long difference = get(offset, size) ^ value;
    put(offset, size, value);
    return (difference & lowBytes(size)) != 0;
  }

  /** Returns the mask of a value's low 1 to 8 bytes. */
  public static long lowBytes(int size) {
    return -1L >>> (Long.SIZE - Byte.SIZE * size);
  }
}
