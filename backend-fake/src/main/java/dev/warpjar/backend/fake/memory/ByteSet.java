package dev.warpjar.backend.fake.memory;

import java.util.Arrays;

/**
 * Some of a page's bytes. Unlike a {@code BitSet}, it tests and changes the bytes of one access in
 * one step: an aligned access of at most 32 bytes never straddles two words.
 */
public final class ByteSet {
  private final long[] words;

  public ByteSet(int pageBytes) {
    words = new long[(pageBytes + Long.SIZE - 1) / Long.SIZE];
  }

  private static long bits(int offset, int size) {
    return (-1L >>> -size) << offset;
  }

  public boolean hasAll(int offset, int size) {
    return (~words[offset >> 6] & bits(offset, size)) == 0;
  }

  public boolean hasAny(int offset, int size) {
    return (words[offset >> 6] & bits(offset, size)) != 0;
  }

  public void add(int offset, int size) {
    words[offset >> 6] |= bits(offset, size);
  }

  public void remove(int offset, int size) {
    words[offset >> 6] &= ~bits(offset, size);
  }

  public void clear() {
    Arrays.fill(words, 0);
  }

  /** Adds or removes a range of any length and alignment. */
  public void setRange(int offset, int length, boolean present) {
    for (int at = offset, end = offset + length; at < end; at = (at | 63) + 1) {
      long bits = bits(at, Math.min(end - at, Long.SIZE - (at & 63)));
      words[at >> 6] = present ? words[at >> 6] | bits : words[at >> 6] & ~bits;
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
