package dev.warpjar.backend.fake.check.race;

import java.util.Arrays;

/** The asynchronous copies to each word of a shared variable. */
final class CopiesInFlight {
  static final int HEAP_BYTES_PER_BYTE = 6;

  /** How the copies to a word relate, since it last had none in flight. */
  enum Overlap {
    /** There is one. */
    NONE,
    /** They bring the same bytes, so their order does not matter. */
    REPEATED,
    /** Any of them may land last. */
    CONTESTED
  }

  private final int[] counts;
  private final long[] sources;
  private final int[] positions;
  private final short[] threads;
  private final Overlap[] overlaps;

  CopiesInFlight(int bytes) {
    int words = Math.ceilDiv(bytes, Integer.BYTES);
    counts = new int[words];
    sources = new long[words];
    positions = new int[words];
    threads = new short[words];
    overlaps = new Overlap[words];
  }

  void clear() {
    Arrays.fill(counts, 0);
    Arrays.fill(sources, 0);
  }

  /**
   * Notes a copy's start, and returns the worst overlap among its words.
   *
   * @param isThere whether the words already hold what it brings
   */
  Overlap start(int offset, int bytes, long source, boolean isThere, int position, int thread) {
    Overlap worst = Overlap.NONE;
    for (int at = 0; at < bytes; at += Integer.BYTES) {
      int word = (offset + at) / Integer.BYTES;
      boolean repeats = sources[word] == source + at;
      if (counts[word]++ == 0) {
        overlaps[word] = repeats && isThere ? Overlap.REPEATED : Overlap.NONE;
      } else {
        overlaps[word] = worse(overlaps[word], repeats ? Overlap.REPEATED : Overlap.CONTESTED);
      }
      sources[word] = source + at;
      positions[word] = position;
      threads[word] = (short) thread;
      worst = worse(worst, overlaps[word]);
    }
    return worst;
  }

  /** Notes a copy's landing, and returns the worst overlap among its words. */
  Overlap land(int offset, int bytes) {
    Overlap worst = Overlap.NONE;
    for (int word = offset / Integer.BYTES; word < (offset + bytes) / Integer.BYTES; word++) {
      counts[word]--;
      worst = worse(worst, overlaps[word]);
    }
    return worst;
  }

  private static Overlap worse(Overlap one, Overlap other) {
    return one.compareTo(other) >= 0 ? one : other;
  }

  /** Returns a word of some bytes to which a copy is in flight, or -1. */
  int findWord(int offset, int bytes) {
    for (int word = offset / Integer.BYTES; word * Integer.BYTES < offset + bytes; word++) {
      if (counts[word] > 0) {
        return word;
      }
    }
    return -1;
  }

  /** Returns the position of the last copy to a word. */
  int positionOf(int word) {
    return positions[word];
  }

  int threadOf(int word) {
    return threads[word];
  }
}
