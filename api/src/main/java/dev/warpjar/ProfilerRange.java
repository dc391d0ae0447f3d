package dev.warpjar;

import dev.warpjar.spi.toolkit.ProfilerMarks;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A named span of time in Nsight's timeline, through NVTX. Any thread may close it. Where {@code
 * warpjar-backend-ffm} or the NVTX library is missing, it does nothing.
 */
public final class ProfilerRange implements AutoCloseable {
  private static final List<ProfilerMarks> MARKS =
      ServiceLoader.load(ProfilerMarks.class, ProfilerMarks.class.getClassLoader())
          .findFirst()
          .stream()
          .toList();

  private final AtomicBoolean closed = new AtomicBoolean();
  private final long range;

  private ProfilerRange(long range) {
    this.range = range;
  }

  /** Starts a range. */
  public static ProfilerRange start(String name) {
    return new ProfilerRange(MARKS.isEmpty() ? 0 : MARKS.getFirst().startRange(name));
  }

  /** Ends the range. */
  @Override
  public void close() {
    if (!closed.getAndSet(true) && !MARKS.isEmpty()) {
      MARKS.getFirst().endRange(range);
    }
  }
}
