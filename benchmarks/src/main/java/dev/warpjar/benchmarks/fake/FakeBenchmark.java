package dev.warpjar.benchmarks.fake;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;

/** Times the fake device against plain Java. It needs no GPU. */
public final class FakeBenchmark implements Benchmark {
  @Override
  public String name() {
    return "fake";
  }

  @Override
  public String summary() {
    return "The fake device: start-up, a matmul and a saxpy beside plain Java, and memory.";
  }

  @Override
  public void run(Bench bench) {
    // This goes first, while the JVM has compiled nothing.
    if (bench.wants("start")) {
      LongKernel.time(bench.out());
    }
    if (bench.wants("matmul")) {
      Matmul.race(bench);
    }
    if (bench.wants("saxpy")) {
      Saxpy.race(bench);
    }
    if (bench.wants("memory")) {
      HeapUse.measure(bench.out());
    }
  }
}
