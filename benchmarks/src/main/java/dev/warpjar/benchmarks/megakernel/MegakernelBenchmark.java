package dev.warpjar.benchmarks.megakernel;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Summary;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Smoothing;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Megakernel;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.NoDeviceException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** {@code benchmarks/run megakernel}. */
public final class MegakernelBenchmark implements Benchmark {
  private static final int RANDOM_SIZES = 5;
  private static final int SIZE_OF_NO_OTHER_RACE = 1024;

  private long plannedBlocks;

  @Override
  public String name() {
    return "megakernel";
  }

  @Override
  public String summary() {
    return "The planner beside hand-written C++ loops, BFS, and the plan cache.";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    try (Device gpu = Device.open()) {
      bench.out().println(gpu);
      Summary table = bench.summary(TwoPhaseLoop.WARPJAR, TwoPhaseLoop.COLUMNS);
      loops(bench, gpu, table);
      RoadSearch.race(bench, gpu);
      cachedPlan(bench, gpu, table);
    }
  }

  private static void loops(Bench bench, Device gpu, Summary table)
      throws IOException, InterruptedException {
    // New sizes in every run, evenly on a logarithmic scale, so that nothing is tuned to them.
    IntStream drawn =
        new Random().doubles(RANDOM_SIZES, 12, 23).mapToInt(power -> (int) Math.pow(2, power));
    int[] sizes =
        IntStream.concat(IntStream.of(1 << 14, 1 << 18, 1 << 22), drawn.sorted())
            .filter(size -> bench.wants(TwoPhaseLoop.title(size)))
            .toArray();
    boolean oneRound = bench.wants(TwoPhaseLoop.ONE_ROUND);
    if (sizes.length == 0 && !oneRound) {
      return;
    }
    if (!gpu.caps().supports(DeviceFeature.NATIVE_HANDLES)) {
      throw new NoDeviceException("These races need a real GPU. See bin/warpjar doctor.");
    }
    String target = "-arch=sm_" + gpu.caps().capability().major() + gpu.caps().capability().minor();
    Cxx cxx = Cxx.load(bench, MegakernelBenchmark.class, "converge.cu", target);
    try (TwoPhaseLoop loop = new TwoPhaseLoop(gpu, cxx, SIZE_OF_NO_OTHER_RACE)) {
      loop.warmUp();
      if (oneRound) {
        loop.raceOneRound(bench, table);
      }
    }
    List<String> summary = new ArrayList<>(List.of(TwoPhaseLoop.HEADING));
    for (int size : sizes) {
      try (TwoPhaseLoop loop = new TwoPhaseLoop(gpu, cxx, size)) {
        summary.add(loop.race(bench, table));
      }
    }
    if (sizes.length > 0) {
      bench.out().println(String.join("\n", summary) + "\n");
    }
  }

  private void cachedPlan(Bench bench, Device gpu, Summary table) {
    String title = "find a cached plan and choose from it";
    if (bench.wants(title)) {
      Megakernel<?> smooth = Smoothing.load(gpu).smooth();
      Iteration iteration = Iteration.over(1 << 22, 1000);
      Trial planning = Trial.of(() -> plannedBlocks += smooth.plan(iteration).blocks(), () -> {});
      Race race = new Race(title, Unit.MICROSECONDS, 10_000).add(TwoPhaseLoop.WARPJAR, planning);
      table.add(bench.run(race, Duration.ofSeconds(1)), Target.microsAtMost(1).withoutGarbage());
      bench.out().println(smooth.plan(iteration).explain());
      if (plannedBlocks == 0) {
        throw new IllegalStateException("No plan had any blocks.");
      }
    }
  }
}
