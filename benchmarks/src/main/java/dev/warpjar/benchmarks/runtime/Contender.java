package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Trial;

/** One way of driving the GPU. */
interface Contender extends AutoCloseable {
  /** Sets up some work. Only copies and allocations heed {@code bytes}. */
  Trial prepare(Work work, int bytes);

  /** Throws if the work so far has left a wrong result. */
  void verify();

  @Override
  void close();
}
