package dev.warpjar.benchmarks.tuning;

import dev.warpjar.Device;
import dev.warpjar.DeviceGraph;
import dev.warpjar.Launch;
import dev.warpjar.Profile;
import dev.warpjar.Scope;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Tiles;
import dev.warpjar.benchmarks.kernels.Vectors;
import dev.warpjar.model.Dim3;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** {@code benchmarks/run tuning}. */
public final class TuningBenchmark implements Benchmark {
  private static final String TUNED = "Tuned";
  private static final String BEST = "Exhaustive";
  private static final Duration TIME = Duration.ofSeconds(2);

  @Override
  public String name() {
    return "tuning";
  }

  @Override
  public String summary() {
    return "The tuner's choice of a tiled matmul beside the best, and what a profile costs.";
  }

  @Override
  public void run(Bench bench) {
    try (Device gpu = Device.open();
        Scope scope = gpu.newScope()) {
      var table = bench.summary(TUNED, List.of(BEST, TUNED));
      for (int n : new int[] {256, 1024, 4096}) {
        String title = "tiled matmul of " + n;
        if (bench.wants(title)) {
          table.add(
              bench.run(tunedBesideBest(bench, scope, gpu, title, n), TIME),
              Target.timeAtMost(1.03, BEST));
        }
      }
      if (bench.wants("profile")) {
        profileCost(bench, gpu, scope);
      }
    }
  }

  private static Race tunedBesideBest(Bench bench, Scope scope, Device gpu, String title, int n) {
    var family = Tiles.load(gpu).productFamily();
    var ones = scope.allocateFloats((long) n * n);
    var c = scope.allocateFloats((long) n * n);
    ones.fill(1);
    Consumer<Tiles.ProductKernel> work =
        it -> {
          int side = it.intArgument(0);
          int tiles = n / (side * it.intArgument(1));
          it.launch(Launch.of(Dim3.of(tiles, tiles), Dim3.of(side, side)), n, ones, ones, c);
        };
    long start = System.nanoTime();
    var tuned = gpu.tuner().fastest(family, n, work);
    bench
        .out()
        .println(
            "The tuner chose " + tuned + " in " + (System.nanoTime() - start) / 1_000_000 + " ms");

    int turn = Math.max(1, (1 << 23) / (n * n));
    Function<Tiles.ProductKernel, Trial> trial =
        it -> Trial.of(() -> work.accept(it), gpu::synchronize);
    Race all = new Race(title + ", every instance", Unit.MICROSECONDS, turn);
    for (var each : family) {
      c.fill(0);
      work.accept(each);
      if (c.slice(c.length() - 1, 1).toArray()[0] != (float) n) {
        throw new IllegalStateException(each + " is wrong.");
      }
      all.add(each.toString(), trial.apply(each));
    }
    Standings search = bench.run(all, TIME);
    var best =
        Collections.min(
            family.all(), Comparator.comparingDouble(it -> search.nanos(it.toString())));
    return new Race(title, Unit.MICROSECONDS, turn)
        .add(BEST, trial.apply(best))
        .add(TUNED, trial.apply(tuned));
  }

  private static void profileCost(Bench bench, Device gpu, Scope scope) {
    Vectors vectors = Vectors.load(gpu);
    var x = scope.upload(new float[32]);
    Runnable launch = () -> vectors.saxpy(Launch.over(32), 32, 0, x, x);
    try (DeviceGraph graph =
        gpu.defaultStream().recordGraph(() -> IntStream.range(0, 100).forEach(_ -> launch.run()))) {
      bench.run(offAndOn(gpu, "profile of a tiny kernel", 1000, launch), TIME);
      bench.run(offAndOn(gpu, "profile of a graph of 100", 20, graph::launch), TIME);
    }
  }

  private static Race offAndOn(Device gpu, String title, int turn, Runnable work) {
    Trial plain = Trial.of(work, gpu::synchronize);
    return new Race(title, Unit.MICROSECONDS, turn)
        .add("off", plain)
        .add(
            "on",
            operations -> {
              try (Profile _ = gpu.profile()) {
                return plain.nanosFor(operations);
              }
            });
  }
}
