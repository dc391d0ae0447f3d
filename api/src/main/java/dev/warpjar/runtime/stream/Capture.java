package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Resource;

/** One thread's recording of a stream, as the layers below graphs see it. */
public interface Capture {
  /** Returns the stream whose operations are recorded. */
  WorkQueue queue();

  /** Returns the driver's stream that takes them instead. */
  long stream();

  /**
   * Keeps a resource for the graph. Returns false if it is closed.
   *
   * @throws IllegalStateException if a blocking copy of it was made during the recording
   */
  boolean tryHold(Resource used);

  /** Notes memory that the graph is given, by its owner and range. */
  void noteRange(Resource owner, long address, long bytes);

  /** Notes the name by which a profile knows a kernel. */
  void noteKernel(String symbol, String label);

  boolean holds(Resource resource);

  /** Notes a copy that ran at once, and that replays therefore would not repeat. */
  void noteBlockingCopy(Resource memory);

  /** Notes work on the default stream, which is not the one that is recorded. */
  void noteWorkOnDefaultStream();

  static IllegalStateException refusal(String action) {
    return new IllegalStateException(
        "Cannot %s while a graph is recorded, since its work has not run.".formatted(action)
            + " Do that before or after the recording.");
  }
}
