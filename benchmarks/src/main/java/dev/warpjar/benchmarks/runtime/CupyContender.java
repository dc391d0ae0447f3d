package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Trial;
import java.io.IOException;
import java.nio.file.Path;

/** CuPy, in a process of its own. */
final class CupyContender implements Contender {
  private final PythonWorker worker;

  CupyContender(Bench bench, Path moduleFile) throws IOException {
    String sizes = Work.ELEMENTS + "," + Work.THREADS + "," + Work.GRAPH_NODES;
    worker =
        PythonWorker.start(
            bench, CupyContender.class, "cupy_worker.py", moduleFile.toString(), sizes);
  }

  @Override
  public Trial prepare(Work work, int bytes) {
    return worker.trial(work.function() + " " + bytes);
  }

  @Override
  public void verify() {
    long _ = worker.trial("verify 0").nanosFor(0);
  }

  @Override
  public void close() {
    worker.close();
  }
}
