package dev.warpjar.spark;

import dev.warpjar.examples.knn.Neighbours;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/** Searches each split, and merges by batch. No vector and no result passes through the driver. */
final class SearchJob {
  private static final String GPUS_PER_TASK = "spark.task.resource.gpu.amount";

  private SearchJob() {}

  /**
   * Writes a file for each batch into a new folder. After a failure, the folder is worthless.
   *
   * @throws IllegalArgumentException if tasks get no GPU, or one finds a faulty vector
   */
  static void run(JavaSparkContext spark, Plan plan, Path folder) throws SparkException {
    CollectionAccumulator<String> badInput = spark.sc().collectionAccumulator();
    SplitSearch search =
        new SplitSearch(
            plan,
            gpuShare(spark),
            new SerializableConfiguration(spark.hadoopConfiguration()),
            badInput);
    spark.sc().addSparkListener(cancelOn(badInput, spark));
    int k = plan.k();
    try {
      spark
          .parallelize(IntStream.range(0, plan.splits()).boxed().toList(), plan.splits())
          .flatMapToPair(search)
          // An integer is its own hash, so batch n becomes file n.
          .reduceByKey(new HashPartitioner(Math.max(1, plan.batches())), (a, b) -> a.merge(b, k))
          .values()
          .flatMap(SearchJob::lines)
          .saveAsTextFile(folder.toString());
    } catch (Exception e) { // Scala does not declare its SparkException.
      if (badInput.isZero()) {
        throw e;
      }
    }
    if (!badInput.isZero()) {
      throw new IllegalArgumentException(badInput.value().getFirst());
    }
  }

  private static double gpuShare(JavaSparkContext spark) {
    double amount = spark.getConf().getDouble(GPUS_PER_TASK, 0);
    if (amount > 0) {
      return Math.min(amount, 1);
    }
    if (spark.isLocal()) {
      return 1.0 / spark.defaultParallelism();
    }
    throw new IllegalArgumentException(
        "Spark assigns the tasks no GPU. Set spark.executor.resource.gpu.amount=1, and "
            + GPUS_PER_TASK
            + "=0.25 for four tasks on each.");
  }

  private static SparkListener cancelOn(
      CollectionAccumulator<String> badInput, JavaSparkContext spark) {
    return new SparkListener() {
      @Override
      public void onTaskEnd(SparkListenerTaskEnd ended) {
        if (!badInput.isZero()) {
          spark.cancelAllJobs();
        }
      }
    };
  }

  private static Iterator<String> lines(Neighbours found) {
    return IntStream.range(0, found.queries()).mapToObj(found::line).iterator();
  }
}
