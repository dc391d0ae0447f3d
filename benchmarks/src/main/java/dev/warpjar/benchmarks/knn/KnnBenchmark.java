package dev.warpjar.benchmarks.knn;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.NearestNeighbours;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.NoDeviceException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Warpjar starts from mapped files each time, while torch's vectors are on the device already. */
public final class KnnBenchmark implements Benchmark {
  private static final int BASE = 1_000_000;
  private static final int QUERIES = 10_000;
  private static final int DIMENSION = 128;
  private static final int K = 10;
  private static final String SIZES = "10,000 queries, 1,000,000 x 128 floats, K = 10";

  @Override
  public String name() {
    return "knn";
  }

  @Override
  public String summary() {
    return "Exact nearest neighbours beside torch's matmul and topk, checked on the CPU.";
  }

  @Override
  public void run(Bench bench) throws IOException {
    try (Device gpu = Device.open();
        NearestNeighbours search = new NearestNeighbours(gpu);
        Arena files = Arena.ofShared()) {
      if (!gpu.caps().supports(DeviceFeature.NATIVE_HANDLES)) {
        throw new NoDeviceException("This benchmark needs a real GPU. See bin/warpjar doctor.");
      }
      bench.out().println(gpu);
      Fvecs base = random(bench.file("base.fvecs"), BASE, files);
      Fvecs queries = random(bench.file("queries.fvecs"), QUERIES, files);
      if (bench.wants("agreement")) {
        CpuCheck.verify(base, queries, search.search(base, queries, K, _ -> {}));
        bench.out().println("agreement: the CPU finds the same neighbours for " + SIZES);
      }
      if (bench.wants("speed")) {
        race(
            bench,
            base,
            queries,
            Trial.of(() -> search.search(base, queries, K, _ -> {}), () -> {}));
      }
    }
  }

  private static void race(Bench bench, Fvecs base, Fvecs queries, Trial warpjar) {
    Race race = new Race("speed: " + SIZES, Unit.MILLISECONDS, 1);
    try (PythonWorker torch =
        PythonWorker.start(
            bench, KnnBenchmark.class, "torch_knn.py", base.name(), queries.name(), "" + K)) {
      // Its speed depends on how the scores are cut up, so it gets several tries.
      for (String block : new String[] {"1000x1000000", "10000x100000", "10000x16384"}) {
        race.addForeign("torch, " + block, torch.trial(block));
      }
      bench.run(race.add("Warpjar", warpjar), Duration.ofSeconds(8));
    } catch (IOException e) {
      bench.out().println("torch is left out: " + e.getMessage());
      bench.run(race.add("Warpjar", warpjar), Duration.ofSeconds(3));
    }
  }

  private static Fvecs random(Path file, int count, Arena arena) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, READ, WRITE)) {
      long bytes = 4L * (DIMENSION + 1) * count;
      MemorySegment records = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
      IntStream.range(0, count)
          .parallel()
          .forEach(
              vector -> {
                SplittableRandom random = new SplittableRandom((long) count << 32 | vector);
                long start = (DIMENSION + 1L) * vector;
                records.setAtIndex(JAVA_INT, start, DIMENSION);
                for (int i = 1; i <= DIMENSION; i++) {
                  records.setAtIndex(JAVA_FLOAT, start + i, (float) random.nextGaussian());
                }
              });
      records.force();
    }
    return Fvecs.map(file, arena);
  }
}
