package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Trial;

/** One caller in CuPy or torch, in a process of its own. */
record PythonRival(PythonWorker worker) implements Rival {
  @Override
  public Trial trial(Load load, int elements) {
    return worker.trial(Integer.toString(elements));
  }

  @Override
  public void close() {
    worker.close();
  }
}
