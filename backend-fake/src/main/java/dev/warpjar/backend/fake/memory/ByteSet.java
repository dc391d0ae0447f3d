package dev.warpjar.backend.fake.memory;

import java.util.Arrays;

/**
 * Some of a page's bytes. Unlike a {@code BitSet}, it tests and changes the bytes of one access in
 * one step: an aligned access of at most 32 bytes never straddles two words.
 */
public final class ByteSet {
  private final long[] words;
  private final int pageBytes;
  private int missing;

  public ByteSet(int pageBytes) {
    this.pageBytes = pageBytes;
    missing = pageBytes;
    words = new long[(pageBytes + Long.SIZE - 1) / Long.SIZE];
  }

  /** Returns about what a set takes on the heap. */
  public static long heapBytes(int pageBytes) {
    return pageBytes / Byte.SIZE;
  }

  private static long bits(int offset, int size) {
    return (-1L >>> -size) << offset;
  }

  public boolean isFull() {
    return missing == 0;
  }

  /** Returns the lanes whose access, at their offsets, has a byte outside the set. */
  public int lacking(int[] offsets, int lanes, int size) {
    if (missing == 0) {
      return 0;
    }
    int found = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      found |= (~words[offsets[lane] >> 6] & bits(offsets[lane], size)) != 0 ? 1 << lane : 0;
    }
    return found;
  }

  public boolean hasAny(int offset, int size) {
    return (words[offset >> 6] & bits(offset, size)) != 0;
  }

  /** Adds each lane's access in turn, and returns the lanes that added a byte. */
  public int addEach(int[] offsets, int lanes, int size) {
    int added = 0;
    for (int rest = missing == 0 ? 0 : lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      added |= change(offsets[lane] >> 6, bits(offsets[lane], size), true) ? 1 << lane : 0;
    }
    return added;
  }

  /** As {@link #addEach}, for 32 lanes whose accesses lie side by side from an offset. */
  public int addRow(int[] offsets, int size) {
    int length = Integer.SIZE * size;
    if (missing == 0 || find(offsets[0], length, true) >= 0) {
      return addEach(offsets, -1, size);
    }
    setRange(offsets[0], length, true);
    return -1;
  }

  /** As {@link #addEach}, but sooner: neighbouring lanes mostly add to the same word. */
  public void addAll(int[] offsets, int lanes, int size) {
    int word = offsets[Integer.numberOfTrailingZeros(lanes)] >> 6;
    long bits = 0;
    for (int rest = missing == 0 ? 0 : lanes; rest != 0; rest &= rest - 1) {
      int offset = offsets[Integer.numberOfTrailingZeros(rest)];
      if (offset >> 6 != word) {
        change(word, bits, true);
        word = offset >> 6;
        bits = 0;
      }
      bits |= bits(offset, size);
    }
    change(word, bits, true);
  }

  private boolean change(int word, long bits, boolean present) {
    long flipped = bits & (present ? ~words[word] : words[word]);
    words[word] ^= flipped;
    missing += present ? -Long.bitCount(flipped) : Long.bitCount(flipped);
    return flipped != 0;
  }

  public void clear() {
    Arrays.fill(words, 0);
    missing = pageBytes;
  }

  /** Adds or removes a range of any length and alignment. */
  public void setRange(int offset, int length, boolean present) {
    for (int at = offset, end = offset + length; at < end; at = (at | 63) + 1) {
      long bits = bits(at, Math.min(end - at, Long.SIZE - (at & 63)));
      change(at >> 6, bits, present);
    }
  }

  /** Returns the first byte of a range that is in the set, or is not, as asked; else -1. */
  public int find(int offset, int length, boolean present) {
    for (int at = offset, end = offset + length; at < end; at = (at | 63) + 1) {
      long word = present ? words[at >> 6] : ~words[at >> 6];
      long hits = word & bits(at, Math.min(end - at, Long.SIZE - (at & 63)));
      if (hits != 0) {
        return (at & ~63) + Long.numberOfTrailingZeros(hits);
      }
    }
    return -1;
  }

  /** Makes a range equal to one of another set. */
  public void copyRange(int offset, ByteSet source, int sourceOffset, int length) {
    boolean present = true;
    for (int done = 0; done < length; present = !present) {
      int change = source.find(sourceOffset + done, length - done, !present);
      int next = change < 0 ? length : change - sourceOffset;
      setRange(offset + done, next - done, present);
      done = next;
    }
  }
}
