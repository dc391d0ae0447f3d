package dev.warpjar.spark;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.spark.EventLog.Task;
import dev.warpjar.spark.SparkHome.Submission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkKnnIT {
  /** One worker with four cores, whose executors are processes of their own. */
  private static final String CLUSTER = "local-cluster[1,4,1024]";

  /** Two threads, and four tries for each task, as a cluster gives. */
  private static final String LOCAL = "local[2,4]";

  private static final int K = 20;

  private final float[][] base = Vectors.random(1, 330, 7);
  private final float[][] queries = Vectors.random(2, 70, 7);

  @TempDir Path data;
  @TempDir Path results;
  private SparkHome spark;

  @BeforeEach
  void install(@TempDir Path home) throws IOException {
    spark = new SparkHome(home);
    // 32 vectors: 11 splits, of which one spans both files and one is shorter than K, and 3
    // batches.
    spark.settings.put("spark.files.maxPartitionBytes", "1k");
  }

  private Submission search(String master) throws Exception {
    Vectors.write(data.resolve("my base/a.fvecs"), Arrays.copyOfRange(base, 0, 100));
    Vectors.write(data.resolve("my base/b.fvecs"), Arrays.copyOfRange(base, 100, base.length));
    Path queryFile = Vectors.write(data.resolve("queries.fvecs"), queries);
    return spark.submit(master, data.resolve("my base"), queryFile, K, results.resolve("out"));
  }

  private List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(results.resolve("out"))) {
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().startsWith("part-")) {
          lines.addAll(Files.readAllLines(file));
        }
      }
    }
    return lines;
  }

  private static void assertEnds(Submission run, int exitCode, String... words) {
    assertThat(run.exitCode()).as("%s", run.log()).isEqualTo(exitCode);
    assertThat(run.log()).contains(words);
  }

  @Test
  void executorsThatFaultAreReplacedAndTheResultIsExact() throws Exception {
    Path gpus =
        Files.writeString(
            data.resolve("gpus.json"),
            """
            [{"id": {"componentName": "spark.worker", "resourceName": "gpu"},
              "addresses": ["0", "1"]}]
            """);
    spark.settings.putAll(
        Map.of(
            "spark.worker.resourcesFile", gpus.toString(),
            "spark.worker.resource.gpu.amount", "2",
            "spark.executor.resource.gpu.amount", "1",
            "spark.task.resource.gpu.amount", "0.5",
            "spark.executor.cores", "2",
            "spark.executor.memory", "512m",
            // The job waits for both of its first executors, and each then gets two tasks.
            "spark.cores.max", "4",
            "spark.scheduler.minRegisteredResourcesRatio", "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime", "5min"));
    // Within those two tasks, which take twelve launches each.
    spark.environment.put("FATAL_LAUNCH", "20");

    assertEnds(search(CLUSTER), 0, "Successfully stopped");

    assertThat(lines()).isEqualTo(Vectors.nearest(base, queries, K));
    assertThat(results.toFile().list()).containsExactly("out");
    EventLog events = spark.events();
    assertThat(events.lossByExecutor())
        .containsOnlyKeys("0", "1")
        .allSatisfy((_, reason) -> assertThat(reason).contains("exited with code 70"));
    assertThat(events.tasks())
        .extracting(Task::outcome)
        .contains("ExecutorLostFailure")
        .doesNotContain("ExceptionFailure");

    Map<String, Long> searches =
        events.tasks().stream()
            .filter(task -> task.isSearch() && task.outcome().equals("Success"))
            .collect(groupingBy(Task::executor, counting()));
    assertThat(searches.getOrDefault("2", 0L) + searches.getOrDefault("3", 0L))
        .as("splits searched by the replacements")
        .isGreaterThanOrEqualTo(11);
    Map<String, String> assigned = events.gpuByExecutor();
    assertThat(List.of(assigned.get("0"), assigned.get("1"))).containsExactlyInAnyOrder("0", "1");
    for (String executor :
        Stream.concat(Stream.of("0", "1"), searches.keySet().stream()).toList()) {
      assertThat(spark.trace(executor))
          .as("the GPUs that executor %s opened", executor)
          .filteredOn(call -> call.startsWith("retainContext"))
          .singleElement()
          .asString()
          .startsWith("retainContext(" + assigned.get(executor) + ")");
    }
  }

  @Test
  void aClusterWithoutGpusIsRefused() throws Exception {
    assertEnds(search(CLUSTER), 2, "knn: Spark assigns the tasks no GPU");
  }

  @Test
  void localModeNeedsNoResourcesAndWorksWithKryo() throws Exception {
    spark.settings.put("spark.serializer", "org.apache.spark.serializer.KryoSerializer");

    assertEnds(search(LOCAL), 0, "Successfully stopped");
    assertThat(lines()).isEqualTo(Vectors.nearest(base, queries, K));

    assertEnds(search(LOCAL), 2, "out exists. Remove it");
    assertThat(lines()).hasSameSizeAs(queries);
  }

  @Test
  void aFaultyVectorIsNamedWithoutARetryOrAnyOutput() throws Exception {
    base[140][3] = Float.NaN;

    assertEnds(search(LOCAL), 2, "knn: Vector 40 of", "b.fvecs holds NaN");

    assertThat(results).isEmptyDirectory();
    assertThat(spark.events().tasks()).extracting(Task::attempt).containsOnly(0);
  }

  @Test
  void aFaultInLocalModeFailsTheJobWithoutAnyOutput() throws Exception {
    spark.environment.put("FATAL_LAUNCH", "40");

    assertEnds(search(LOCAL), 1, "DeviceFaultException");

    assertThat(results).isEmptyDirectory();
  }
}
