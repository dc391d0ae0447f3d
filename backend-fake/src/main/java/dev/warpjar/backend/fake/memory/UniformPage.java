package dev.warpjar.backend.fake.memory;

import dev.warpjar.backend.fake.race.WholePageUses;

/**
 * A global page that repeats 8 bytes, and so needs no storage. Neighbours that are alike share one.
 *
 * @param pattern the little-endian value at every multiple of 8
 * @param defined whether all of its bytes hold a value, or none
 */
public record UniformPage(long pattern, boolean defined, WholePageUses uses) {
  public UniformPage withContent(long pattern, boolean defined) {
    return new UniformPage(pattern, defined, uses);
  }

  public UniformPage withUses(WholePageUses uses) {
    return new UniformPage(pattern, defined, uses);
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
