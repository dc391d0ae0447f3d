package dev.warpjar.spark;

import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.Neighbours;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/**
 * One task: reads a split of the base, and searches it for one batch of queries after another.
 *
 * @param badInput takes what is wrong with a vector. Spark would retry a task that threw it.
 */
record SplitSearch(
    Plan plan,
    double gpuShare,
    SerializableConfiguration hadoop,
    CollectionAccumulator<String> badInput)
    implements PairFlatMapFunction<Integer, Integer, Neighbours> {

  @Override
  public Iterator<Tuple2<Integer, Neighbours>> call(Integer split) {
    return read(plan.base(), split, plan.splitLength())
        .map(this::searchAllBatches)
        .orElseGet(Stream::empty)
        .iterator();
  }

  /** The stream is lazy, so that a task holds one batch at a time. */
  private Stream<Tuple2<Integer, Neighbours>> searchAllBatches(Fvecs split) {
    return IntStream.range(0, plan.batches())
        .mapToObj(
            batch ->
                read(plan.queries(), batch, plan.batchLength())
                    .map(queries -> ExecutorGpus.search(split, queries, plan.k(), gpuShare))
                    .map(found -> new Tuple2<>(batch, found)))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  private Optional<Fvecs> read(FvecsFiles files, int part, int length) {
    if (TaskContext.get().isInterrupted()) {
      throw new TaskKilledException("The task was cancelled.");
    }
    try {
      return Optional.of(files.read((long) part * length, length, hadoop.value()));
    } catch (FaultyVectorException e) {
      badInput.add(e.getMessage());
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
