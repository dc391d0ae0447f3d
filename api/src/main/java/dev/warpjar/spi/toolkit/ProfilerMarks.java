package dev.warpjar.spi.toolkit;

/**
 * NVTX, as a {@link java.util.ServiceLoader} service. Creating one does no native work. Without its
 * library, it does nothing.
 */
public interface ProfilerMarks {
  /** Starts a range that any thread may end: {@code nvtxRangeStartA}. */
  long startRange(String name);

  /** Ends a range: {@code nvtxRangeEnd}. */
  void endRange(long range);
}
