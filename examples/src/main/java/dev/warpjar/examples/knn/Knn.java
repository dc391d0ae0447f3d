package dev.warpjar.examples.knn;

import dev.warpjar.Device;
import dev.warpjar.examples.output.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Prints each query's nearest neighbours. A fault in either file is found before the first line.
 */
@Command(
    name = "knn",
    description = {
      "Find exact nearest neighbours by Euclidean distance.",
      "Prints a line of K indices from 0 for each query, nearest first."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Knn implements Callable<Integer> {
  /** Bounds the heap: a result takes 16 bytes for each neighbour. */
  private static final int NEIGHBOURS_AT_ONCE = 1 << 22;

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "BASE", description = "The .fvecs file to search.")
  Path baseFile;

  @Parameters(index = "1", paramLabel = "QUERIES", description = "An .fvecs file of queries.")
  Path queryFile;

  @Parameters(
      index = "2",
      paramLabel = "K",
      description = "The number of neighbours, up to " + NearestNeighbours.MAX_K + ".")
  int k;

  @Override
  public Integer call() throws IOException {
    try (Arena files = Arena.ofShared()) {
      Fvecs base = Fvecs.map(baseFile, files);
      Fvecs queries = Fvecs.map(queryFile, files);
      NearestNeighbours.checkRequest(base, queries, k);
      NearestNeighbours.checkEnough(base, k);
      queries.check();
      printNeighbours(base, queries);
    }
    return 0;
  }

  private void printNeighbours(Fvecs base, Fvecs queries) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    int atOnce = Math.min(NearestNeighbours.QUERIES_PER_PASS, NEIGHBOURS_AT_ONCE / k);
    try (Device gpu = Device.open();
        NearestNeighbours search = new NearestNeighbours(gpu)) {
      double pairs = (double) base.count() * (double) queries.count();
      Progress progress = new Progress(spec.commandLine().getErr(), pairs, System::nanoTime);
      for (long first = 0; first < queries.count(); first += atOnce) {
        Neighbours found = search.search(base, queries.slice(first, atOnce), k, progress);
        for (int query = 0; query < found.queries(); query++) {
          out.append(found.line(query)).append('\n');
        }
        Results.flush(out);
      }
    }
  }
}
