package dev.warpjar.tck.bench;

/** The calling thread's current context, as another CUDA library in the process sees it. */
public interface ThreadContext {
  /** Returns the current context, or 0 for none. */
  long get();

  /** Makes a context current, or none for 0. */
  void set(long context);

  /** Returns the first device's primary context. */
  long primary();

  /** Runs a task while a context of its own, on the first device, is current. */
  void inForeignContext(Runnable task);
}
