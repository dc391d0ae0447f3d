package dev.warpjar.benchmarks;

/** One contender's way of doing a race's work. */
public interface Trial {
  /** Does the work this many times, and returns the nanoseconds that count. */
  long nanosFor(int operations);

  /** Times a whole loop, and then {@code finish}, which waits for what the loop queued. */
  static Trial of(Runnable operation, Runnable finish) {
    return operations -> {
      long start = System.nanoTime();
      for (int i = 0; i < operations; i++) {
        operation.run();
      }
      finish.run();
      return System.nanoTime() - start;
    };
  }
}
