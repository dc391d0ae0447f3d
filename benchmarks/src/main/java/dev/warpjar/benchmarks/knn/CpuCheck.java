package dev.warpjar.benchmarks.knn;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.Neighbours;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * Measures every pair on the CPU. A result is right if its neighbours are in order of distance, and
 * exactly K vectors of the base are no farther than its last. Random data has no ties.
 */
final class CpuCheck {
  private static final int BLOCK = 1024;

  /** More than summing floats can be out by. Pairs within it are measured again in doubles. */
  private static final double DOUBT = 1.001;

  private CpuCheck() {}

  static void verify(Fvecs base, Fvecs queryFile, Neighbours found) {
    float[][] queries = new float[found.queries()][];
    double[] radii = new double[queries.length];
    for (int query = 0; query < queries.length; query++) {
      queries[query] = vector(queryFile, query);
      for (int rank = 0; rank < found.k(); rank++) {
        double distance = squaredDistance(queries[query], vector(base, found.index(query, rank)));
        if (distance <= radii[query]) {
          throw new IllegalStateException("Query " + query + " is out of order at rank " + rank);
        }
        radii[query] = distance;
      }
    }
    AtomicIntegerArray within = new AtomicIntegerArray(queries.length);
    IntStream.range(0, (int) Math.ceilDiv(base.count(), BLOCK))
        .parallel()
        .forEach(i -> countWithin(base.slice((long) i * BLOCK, BLOCK), queries, radii, within));
    for (int query = 0; query < queries.length; query++) {
      if (within.get(query) != found.k()) {
        throw new IllegalStateException(
            "Query %d has %d vectors as near as its last.".formatted(query, within.get(query)));
      }
    }
  }

  private static void countWithin(
      Fvecs block, float[][] queries, double[] radii, AtomicIntegerArray within) {
    // A row for each coordinate, which lets the JIT use vector instructions.
    float[][] rows = new float[block.dimension()][(int) block.count()];
    for (int i = 0; i < block.count(); i++) {
      float[] vector = vector(block, i);
      for (int d = 0; d < vector.length; d++) {
        rows[d][i] = vector[d];
      }
    }
    float[] sums = new float[rows[0].length];
    for (int query = 0; query < queries.length; query++) {
      Arrays.fill(sums, 0);
      for (int d = 0; d < rows.length; d++) {
        addSquares(sums, rows[d], queries[query][d]);
      }
      for (int i = 0; i < sums.length; i++) {
        if (sums[i] <= radii[query] * DOUBT
            && squaredDistance(queries[query], vector(block, i)) <= radii[query]) {
          within.incrementAndGet(query);
        }
      }
    }
  }

  private static void addSquares(float[] sums, float[] row, float coordinate) {
    for (int i = 0; i < sums.length; i++) {
      float difference = row[i] - coordinate;
      sums[i] += difference * difference;
    }
  }

  private static float[] vector(Fvecs file, long index) {
    long bytes = 4L * file.dimension();
    return file.records().asSlice(index * (bytes + 4) + 4, bytes).toArray(JAVA_FLOAT);
  }

  private static double squaredDistance(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      double difference = (double) a[i] - b[i];
      sum += difference * difference;
    }
    return sum;
  }
}
