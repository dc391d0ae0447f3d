package dev.warpjar.backend.fake.memory;

import org.jspecify.annotations.Nullable;

/**
 * A global page that repeats 8 bytes, and so needs no storage. Neighbours that are alike share one.
 *
 * @param pattern the little-endian value at every multiple of 8
 * @param defined whether all of its bytes hold a value, or none
 * @param notes what an observer keeps about it, which is immutable too
 */
public record UniformPage(long pattern, boolean defined, @Nullable Object notes) {
  public UniformPage withContent(long pattern, boolean defined) {
    return new UniformPage(pattern, defined, notes);
  }

  public UniformPage withNotes(Object notes) {
    return new UniformPage(pattern, defined, notes);
  }

  public boolean hasContentOf(UniformPage other) {
    return pattern == other.pattern && defined == other.defined;
  }

  /** Writes the content to a new page. */
  void expandInto(Page page) {
    if (pattern != 0) {
      page.fill(0, page.bytes.length, pattern);
    }
    if (defined) {
      page.defined.setRange(0, page.bytes.length, true);
    }
  }
}
