package dev.warpjar.backend.fake.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The pinned memory behind a mapped page. The page's own bytes are only a scratch copy: an access
 * fetches those that it needs, and flushes those that it changes.
 */
public record HostBytes(MemorySegment segment) {
  /** Brings a range of the page up to date. The host may have written any byte, so all count. */
  public void fetch(Page page, int offset, int length) {
    VarHandle.fullFence();
    // A word that the host writes meanwhile must not be torn, which a bulk copy does not promise.
    switch (isAligned(offset, length) ? length : 0) {
      case 2 -> page.put(offset, length, segment.get(JAVA_SHORT, offset));
      case 4 -> page.put(offset, length, segment.get(JAVA_INT, offset));
      case 8 -> page.put(offset, length, segment.get(JAVA_LONG, offset));
      default -> MemorySegment.copy(segment, JAVA_BYTE, offset, page.bytes, offset, length);
    }
    page.defined.setRange(offset, length, true);
  }

  /** Shows the host a range of the page, after all that was flushed before. */
  public void flush(Page page, int offset, int length) {
    VarHandle.releaseFence();
    switch (isAligned(offset, length) ? length : 0) {
      case 2 -> segment.set(JAVA_SHORT, offset, (short) page.get(offset, length));
      case 4 -> segment.set(JAVA_INT, offset, (int) page.get(offset, length));
      case 8 -> segment.set(JAVA_LONG, offset, page.get(offset, length));
      default -> MemorySegment.copy(page.bytes, offset, segment, JAVA_BYTE, offset, length);
    }
  }

  private static boolean isAligned(int offset, int length) {
    return (offset & (length - 1)) == 0;
  }
}
