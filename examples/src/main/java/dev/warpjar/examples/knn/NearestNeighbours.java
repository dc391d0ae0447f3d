package dev.warpjar.examples.knn;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.blas.Blas;
import dev.warpjar.blas.Matmul;
import dev.warpjar.examples.kernels.Nearest;
import java.util.function.LongConsumer;

/**
 * Exact search by Euclidean distance. The base streams through the device in chunks, so it may be
 * larger than any memory. Threads may share one instance: each search has a stream of its own.
 */
public final class NearestNeighbours implements AutoCloseable {
  /** The most neighbours of a query. Keeping them in order costs time that grows as its square. */
  public static final int MAX_K = 4096;

  /** The most queries in one pass over the base. */
  public static final int QUERIES_PER_PASS = 16_384;

  /** Enough to keep a GPU busy while the next chunk arrives. */
  private static final int MAX_CHUNK = 65_536;

  private final Device gpu;
  private final Blas blas;
  private final Nearest kernels;
  private final long floatsPerArray;

  /** Prepares searches that each take about 2 GiB of the device's memory, or a quarter of it. */
  public NearestNeighbours(Device gpu) {
    this(gpu, Math.min(2L << 30, gpu.freeMemoryBytes() / 4));
  }

  /** Prepares searches that each take about this much of the device's memory. */
  public NearestNeighbours(Device gpu, long bytesPerSearch) {
    this.gpu = gpu;
    this.kernels = Nearest.load(gpu);
    this.blas = Blas.open(gpu);
    // Half is for the scores. The queries, the results and three chunks share the rest.
    this.floatsPerArray = bytesPerSearch / Float.BYTES / 10;
  }

  /**
   * Finds each query's k nearest vectors of the base, or all of them if there are fewer.
   *
   * @param progress is told of each further number of pairs that has been queued for comparing
   * @throws IllegalArgumentException naming the vector, if one has another dimension or is not
   *     finite; or if k is not from 1 to {@link #MAX_K}
   */
  public Neighbours search(Fvecs base, Fvecs queries, int k, LongConsumer progress) {
    checkRequest(base, queries, k);
    Neighbours result =
        new Neighbours(Math.toIntExact(queries.count()), (int) Math.min(k, base.count()));
    if (result.k() == 0) {
      return result;
    }
    long floatsPerQuery = Math.max(queries.dimension(), 4L * result.k());
    int perPass = Math.clamp(floatsPerArray / floatsPerQuery, 1, QUERIES_PER_PASS);
    try (DeviceStream stream = gpu.newStream()) {
      for (int first = 0; first < result.queries(); first += perPass) {
        pass(stream, base, queries.slice(first, perPass), result, first, progress);
      }
    }
    return result;
  }

  /** Throws an {@link IllegalArgumentException} if k is out of range or the dimensions differ. */
  public static void checkRequest(VectorSet base, VectorSet queries, int k) {
    if (k < 1 || k > MAX_K) {
      throw new IllegalArgumentException("K is " + k + ". Give one from 1 to " + MAX_K + ".");
    }
    if (base.dimension() != queries.dimension() && base.count() > 0 && queries.count() > 0) {
      throw new IllegalArgumentException(
          "The dimensions differ: %s has %d and %s has %d. Give queries from the same model."
              .formatted(base.name(), base.dimension(), queries.name(), queries.dimension()));
    }
  }

  /** Throws an {@link IllegalArgumentException} if a whole base has fewer than k vectors. */
  public static void checkEnough(VectorSet base, int k) {
    if (k > base.count()) {
      throw new IllegalArgumentException(
          "K is %d, but %s has only %d vectors. Ask for fewer."
              .formatted(k, base.name(), base.count()));
    }
  }

  private void pass(
      DeviceStream stream,
      Fvecs base,
      Fvecs queries,
      Neighbours result,
      int first,
      LongConsumer progress) {
    int count = (int) queries.count();
    int dimension = base.dimension();
    int k = result.k();
    int chunkLength = chunkLength(base, count);
    Launch warpEach = Launch.over(32L * count).on(stream);
    try (DeviceVectors asked = new DeviceVectors(gpu, queries, count);
        DeviceVectors chunk = new DeviceVectors(gpu, base, chunkLength);
        DeviceArray.OfFloat scores = gpu.allocateFloats((long) count * chunkLength);
        DeviceArray.OfDouble distances = gpu.allocateDoubles((long) count * k);
        DeviceArray.OfLong indices = gpu.allocateLongs((long) count * k);
        DeviceEvent unpacked = gpu.newEvent()) {
      asked.load(queries, kernels, stream);
      asked.check();
      distances.fill(Double.POSITIVE_INFINITY, stream);
      indices.fill(-1, stream);
      for (long from = 0; from < base.count(); from += chunkLength) {
        Fvecs part = base.slice(from, chunkLength);
        int length = (int) part.count();
        unpacked.synchronize(); // So that copies run one chunk ahead, and no more.
        chunk.load(part, kernels, stream);
        stream.record(unpacked);
        Matmul product = Matmul.of(count, length, dimension).withTransposedB().withAlpha(-2);
        blas.multiply(
            product.on(stream), asked.matrix, chunk.matrix, chunk.norms.slice(0, length), scores);
        kernels.keepNearest(
            warpEach,
            scores,
            asked.matrix,
            asked.norms,
            count,
            chunk.matrix,
            length,
            part.firstIndex(),
            dimension,
            k,
            distances,
            indices);
        progress.accept((long) count * length);
      }
      chunk.check();
      result.put(first, indices.toArray(), distances.toArray());
    }
  }

  /** Whole tiles of 128 suit every matmul kernel, and keep the rows of scores aligned. */
  private int chunkLength(Fvecs base, int queries) {
    long fitting = Math.min(5 * floatsPerArray / queries, floatsPerArray / base.dimension());
    long length = Math.clamp(fitting < 128 ? fitting : fitting / 128 * 128, 1, MAX_CHUNK);
    return (int) Math.min(length, base.count());
  }

  @Override
  public void close() {
    blas.close();
    kernels.close();
  }
}
