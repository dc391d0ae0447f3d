package dev.warpjar.spi;

/** The optional feature of streams whose waiting blocks are scheduled before those of others. */
public interface StreamPriorities {
  /**
   * Returns the most urgent priority, which is 0 or negative: {@code cuCtxGetStreamPriorityRange}.
   */
  int greatestPriority(long context);

  /**
   * As {@link Driver#createStream}, with a priority from 0 down to {@link #greatestPriority}:
   * {@code cuStreamCreateWithPriority}.
   */
  long createPriorityStream(long context, int priority);
}
