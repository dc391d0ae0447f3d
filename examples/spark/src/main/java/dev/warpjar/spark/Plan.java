package dev.warpjar.spark;

import dev.warpjar.examples.knn.NearestNeighbours;
import java.io.Serializable;

/**
 * How a search is cut up. Each split of the base is a task, and each batch of queries an output
 * file.
 */
record Plan(FvecsFiles base, FvecsFiles queries, int k, int splitLength, int batchLength)
    implements Serializable {
  /** A split is one Java array. */
  private static final long MAX_SPLIT_BYTES = 1 << 30;

  /** 8 MiB of results. Spark holds up to 32 records before it considers spilling. */
  private static final int NEIGHBOURS_PER_BATCH = 1 << 19;

  /** The names of more output files would not sort in order. */
  private static final int MAX_BATCHES = 100_000;

  /**
   * Cuts between vectors, into parts of at most these bytes, and so that every slot has a split.
   *
   * @throws IllegalArgumentException if the request cannot be met
   */
  static Plan of(FvecsFiles base, FvecsFiles queries, int k, long partBytes, int slots) {
    NearestNeighbours.checkRequest(base, queries, k);
    NearestNeighbours.checkEnough(base, k);
    long fitting = Math.max(1, Math.min(partBytes, MAX_SPLIT_BYTES) / base.recordBytes());
    int splitLength = (int) Math.min(fitting, Math.ceilDiv(base.count(), slots));
    int batchLength =
        (int)
            Math.min(
                fitting, Math.min(NearestNeighbours.QUERIES_PER_PASS, NEIGHBOURS_PER_BATCH / k));
    long mostQueries = (long) batchLength * MAX_BATCHES;
    if (queries.count() > mostQueries) {
      throw new IllegalArgumentException(
          "%s has %d queries, and this search takes %d. Divide them among several jobs."
              .formatted(queries.name(), queries.count(), mostQueries));
    }
    return new Plan(base, queries, k, splitLength, batchLength);
  }

  int splits() {
    return Math.toIntExact(Math.ceilDiv(base.count(), splitLength));
  }

  int batches() {
    return (int) Math.ceilDiv(queries.count(), batchLength);
  }
}
