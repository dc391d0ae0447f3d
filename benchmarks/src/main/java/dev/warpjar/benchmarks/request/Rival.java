package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Trial;

/** Another way than Warpjar to serve requests. It checks its own answers. */
interface Rival extends AutoCloseable {
  Trial trial(Load load, int elements);

  /** Tells whether it works in this JVM, and so makes garbage and needs a warm-up. */
  default boolean isJava() {
    return false;
  }

  /** Its device memory goes with the process. */
  @Override
  default void close() {}
}
