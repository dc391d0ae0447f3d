package dev.warpjar.benchmarks;

import java.io.IOException;

/** What {@code benchmarks/run NAME} runs. Creating one does no work. */
public interface Benchmark {
  /** Returns the word that selects it. */
  String name();

  /** Says in a line what it measures. */
  String summary();

  /** Measures and prints. It throws if a contender's result is wrong. */
  void run(Bench bench) throws IOException, InterruptedException;
}
