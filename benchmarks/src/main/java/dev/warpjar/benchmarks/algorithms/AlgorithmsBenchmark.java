package dev.warpjar.benchmarks.algorithms;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Scope;
import dev.warpjar.algorithms.Algorithms;
import dev.warpjar.algorithms.Filter;
import dev.warpjar.algorithms.Philox;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Summary;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Filtering;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.NoDeviceException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A call and its wait, on random 32-bit elements. Warpjar's results must equal CUB's. */
public final class AlgorithmsBenchmark implements Benchmark {
  private static final String OWN = "Warpjar";
  private static final String CUB = "CUB";
  private static final String TORCH = "torch";
  private static final String CUPY = "CuPy";
  private static final int LARGE = 1 << 28;
  private static final int COMPARED = 1 << 20;
  private static final int BEST = 50;

  /** The slow peers leave the JIT too few rounds. */
  private static final int CALLS_TO_COMPILE = 10_000;

  private enum Work {
    SORT,
    PAIRS,
    SCAN,
    SUM,
    SELECT
  }

  @Override
  public String name() {
    return "algorithms";
  }

  @Override
  public String summary() {
    return "Sorts, scans, sums, selections and top-k beside CUB, torch and CuPy.";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    try (Device gpu = Device.open();
        Scope scope = gpu.newScope()) {
      if (!gpu.caps().supports(DeviceFeature.NATIVE_HANDLES)) {
        throw new NoDeviceException("This benchmark needs a real GPU. See bin/warpjar doctor.");
      }
      bench.out().println(gpu);
      Algorithms algorithms = scope.own(Algorithms.open(gpu));
      timeFirstSort(bench, gpu, algorithms);
      Map<String, PythonWorker> peers = new LinkedHashMap<>();
      for (String peer : List.of(TORCH, CUPY)) {
        try {
          peers.put(peer, scope.own(PythonWorker.start(bench, getClass(), "peers.py", peer)));
        } catch (IOException e) {
          bench.out().println(peer + " is left out: " + e.getMessage());
        }
      }
      new Races(bench, gpu, algorithms, peers, scope).run();
    }
  }

  private static void timeFirstSort(Bench bench, Device gpu, Algorithms algorithms) {
    try (var keys = gpu.upload(new Random(1).ints(1 << 16).toArray())) {
      gpu.synchronize();
      long start = System.nanoTime();
      algorithms.sort(keys);
      gpu.synchronize();
      bench
          .out()
          .printf(Locale.ROOT, "The first sort took %.1f ms.%n", (System.nanoTime() - start) / 1e6);
    }
  }

  private static final class Races {
    private final Bench bench;
    private final Device gpu;
    private final Algorithms algorithms;
    private final Map<String, PythonWorker> peers;
    private final Summary summary;
    private final Cxx cub;
    private final Filter isOdd;

    Races(
        Bench bench,
        Device gpu,
        Algorithms algorithms,
        Map<String, PythonWorker> peers,
        Scope scope)
        throws IOException, InterruptedException {
      this.bench = bench;
      this.gpu = gpu;
      this.algorithms = algorithms;
      this.peers = peers;
      this.summary = bench.summary(OWN, List.of(CUB, OWN, TORCH, CUPY));
      this.cub = Cxx.load(bench, AlgorithmsBenchmark.class, "cub.cu", "-arch=native");
      this.isOdd = Filter.of(scope.own(Filtering.load(gpu)).withBits(), 1);
    }

    void run() {
      for (int power : new int[] {10, 16, 20, 28}) {
        for (Work work : Work.values()) {
          String title = work.name().toLowerCase(Locale.ROOT) + " 2^" + power;
          if (bench.wants(title)) {
            race(title, work, 1 << power);
          }
        }
      }
      raceTop("top 50 of 32 x 151,936", 32, 151_936);
      raceTop("top 50 of 2^28", 1, LARGE);
    }

    @SuppressWarnings("EnumOrdinal")
    private void race(String title, Work work, int n) {
      try (Scope scope = gpu.newScope()) {
        var in = scope.allocateInts(n);
        var values = scope.allocateInts(n);
        var out = scope.zeroedInts(n);
        var valuesOut = scope.zeroedInts(n);
        var count = scope.zeroedLongs(1);
        var first = out.slice(0, 1);
        algorithms.fillUniform(in, new Philox(1));
        algorithms.fillUniform(values, new Philox(2));
        Trial own =
            awaited(
                switch (work) {
                  case SORT -> () -> algorithms.sort(in, out);
                  case PAIRS -> () -> algorithms.sortByKey(in, values, out, valuesOut);
                  case SCAN -> () -> algorithms.inclusiveSum(in, out);
                  case SUM -> () -> algorithms.sum(in, first);
                  case SELECT -> () -> algorithms.select(in, isOdd, out, count);
                });
        Trial floor =
            cub.trial(
                "run",
                work.ordinal(),
                n,
                in.address(),
                out.address(),
                values.address(),
                valuesOut.address(),
                count.address());
        List<DeviceArray> results = List.of(out, valuesOut, count);
        if (!resultsOf(own, results).equals(resultsOf(floor, results))) {
          throw new IllegalStateException("Warpjar and CUB differ in " + title);
        }
        own.nanosFor(n == LARGE ? 0 : CALLS_TO_COMPILE);
        Race race =
            new Race(title, Unit.MICROSECONDS, n == LARGE ? 10 : 100)
                .addForeign(CUB, floor)
                .add(OWN, own);
        peers.forEach((name, peer) -> race.addForeign(name, peer.trial(work + " 1 " + n)));
        Standings standings = bench.run(race, Duration.ofSeconds(2));
        Stream<Target> targets =
            n == LARGE
                ? Stream.of(Target.rateAtLeast(0.95, CUB))
                : Stream.of(Target.rateAtLeast(1, CUB), Target.timeAtMost(1, TORCH, CUPY));
        summary.add(standings, targets.map(it -> it.judge(standings, OWN)).toList());
      }
    }

    /** Hashes each array's start, middle and end. */
    private List<Integer> resultsOf(Trial trial, List<DeviceArray> arrays) {
      arrays.forEach(array -> array.asBytes().fill((byte) 0));
      gpu.synchronize();
      trial.nanosFor(1);
      List<Integer> hashes = new ArrayList<>();
      for (DeviceArray array : arrays) {
        long length = Math.min(array.length(), COMPARED);
        for (int half = 0; half <= 2; half++) {
          hashes.add(
              Arrays.hashCode(
                  array.slice((array.length() - length) * half / 2, length).asBytes().toArray()));
        }
      }
      return hashes;
    }

    private void raceTop(String title, int rows, int columns) {
      if (!bench.wants(title)) {
        return;
      }
      try (Scope scope = gpu.newScope()) {
        var logits = scope.allocateFloats((long) rows * columns);
        var values = scope.allocateFloats((long) rows * BEST);
        var positions = scope.allocateLongs(values.length());
        algorithms.fillNormal(logits, new Philox(1));
        Race race =
            new Race(title, Unit.MICROSECONDS, columns == LARGE ? 10 : 100)
                .add(OWN, awaited(() -> algorithms.topK(logits, columns, BEST, values, positions)));
        PythonWorker torch = peers.get(TORCH);
        if (torch != null) {
          race.addForeign(TORCH, torch.trial("TOP " + rows + " " + columns));
        }
        summary.add(bench.run(race, Duration.ofSeconds(2)), Target.rateAtLeast(2, TORCH));
        var row = logits.slice(0, columns);
        algorithms.descending().sort(row);
        if (!Arrays.equals(row.slice(0, BEST).toArray(), values.slice(0, BEST).toArray())) {
          throw new IllegalStateException("A sort disagrees with the " + title);
        }
      }
    }

    private Trial awaited(Runnable call) {
      return operations -> {
        long start = System.nanoTime();
        for (int i = 0; i < operations; i++) {
          call.run();
          gpu.defaultStream().synchronize();
        }
        return System.nanoTime() - start;
      };
    }
  }
}
