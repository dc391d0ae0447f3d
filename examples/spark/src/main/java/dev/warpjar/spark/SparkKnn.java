package dev.warpjar.spark;

import dev.warpjar.examples.knn.NearestNeighbours;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The driver's program. The output appears by one rename, once all of it is written. */
@Command(
    name = "spark-submit spark-knn.jar",
    description = "Find exact nearest neighbours by Euclidean distance, on Spark's GPUs.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SparkKnn implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description = "The .fvecs file to search, or a folder or glob of them.")
  String base;

  @Parameters(index = "1", paramLabel = "QUERIES", description = "The queries, likewise.")
  String queries;

  @Parameters(
      index = "2",
      paramLabel = "K",
      description = "The number of neighbours, up to " + NearestNeighbours.MAX_K + ".")
  int k;

  @Parameters(
      index = "3",
      paramLabel = "OUTPUT",
      description = "A new folder. Its files, in order, get a line for each query.")
  String output;

  private SparkKnn() {}

  /** Exits with 0, with 1 if the job failed, or with 2 for bad usage or input. */
  public static void main(String[] args) {
    int exitCode =
        new CommandLine(new SparkKnn())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler((e, _, _) -> report(e))
            .execute(args);
    if (exitCode != 0) { // YARN takes any call of exit for a failure.
      System.exit(exitCode);
    }
  }

  private static int report(Exception e) throws Exception {
    if (!(e instanceof IOException || e instanceof IllegalArgumentException)) {
      throw e;
    }
    System.err.println("knn: " + e.getMessage());
    return 2;
  }

  @Override
  public Integer call() throws IOException, SparkException {
    SparkConf settings = new SparkConf().setIfMissing("spark.app.name", "knn");
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      Configuration hadoop = spark.hadoopConfiguration();
      Plan plan =
          Plan.of(
              FvecsFiles.list(base, hadoop),
              FvecsFiles.list(queries, hadoop),
              k,
              settings.getSizeAsBytes("spark.files.maxPartitionBytes", "128m"),
              spark.defaultParallelism());
      write(spark, plan);
    }
    return 0;
  }

  private void write(JavaSparkContext spark, Plan plan) throws IOException, SparkException {
    FileSystem system = new Path(output).getFileSystem(spark.hadoopConfiguration());
    Path folder = system.makeQualified(new Path(output));
    if (system.exists(folder)) {
      throw new IOException(folder + " exists. Remove it, or name another folder.");
    }
    Path draft = new Path(folder.getParent(), "_knn-" + UUID.randomUUID());
    try {
      SearchJob.run(spark, plan, draft);
    } catch (SparkException | RuntimeException e) {
      spark.stop(); // So that no task writes after the deletion.
      system.delete(draft, true);
      throw e;
    }
    // Renaming to a folder that has appeared meanwhile would move the draft into it.
    if (system.exists(folder) || !system.rename(draft, folder)) {
      throw new IOException("Cannot rename the result to " + folder + ". It is in " + draft + ".");
    }
  }
}
