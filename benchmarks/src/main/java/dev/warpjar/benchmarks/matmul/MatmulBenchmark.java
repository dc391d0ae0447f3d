package dev.warpjar.benchmarks.matmul;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceEvent;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.blas.Blas;
import dev.warpjar.blas.Matmul;
import dev.warpjar.blas.MatmulPath;
import dev.warpjar.blas.MatmulRoute;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.NoDeviceException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Square products of normal random numbers: torch, the preferred path, and our own kernels. Each
 * turn is timed by events around its calls, so for a small product it is the call rate that counts.
 */
public final class MatmulBenchmark implements Benchmark {
  private static final String TORCH = "torch";
  private static final String PREFERRED = "Warpjar";
  private static final String OWN = "Warpjar's own kernels";
  private static final String TUNED = "Warpjar, tuned cuBLASLt";

  /** A target is the least speed as a multiple of torch's or the preferred path's, or 0. */
  private record Job(String type, int side, int calls, double ofTorch, double ownOfPreferred) {
    String title() {
      return type + " " + side + "^3";
    }
  }

  private static final List<Job> JOBS =
      List.of(
          new Job("bf16", 8192, 10, 0.98, 0),
          new Job("f16", 4096, 40, 0.98, 0.4),
          new Job("f32", 4096, 4, 0.98, 0.7),
          new Job("tf32", 4096, 10, 0, 0),
          new Job("f64", 4096, 3, 0, 0),
          new Job("bf16", 256, 1000, 2, 0));

  @Override
  public String name() {
    return "matmul";
  }

  @Override
  public String summary() {
    return "Matrix products beside torch, through cuBLAS and through Warpjar's own kernels.";
  }

  @Override
  public void run(Bench bench) {
    List<String> verdicts = new ArrayList<>();
    try (Device gpu = Device.open();
        PythonWorker torch = startTorch(bench, gpu)) {
      bench.out().println(gpu);
      for (Job job : JOBS) {
        if (bench.wants(job.title())) {
          Standings standings = race(bench, gpu, torch, job);
          judge(standings, PREFERRED, TORCH, job.ofTorch, verdicts);
          judge(standings, OWN, PREFERRED, job.ownOfPreferred, verdicts);
        }
      }
    }
    verdicts.forEach(bench.out()::println);
  }

  private static @Nullable PythonWorker startTorch(Bench bench, Device gpu) {
    if (!gpu.caps().supports(DeviceFeature.NATIVE_HANDLES)) {
      throw new NoDeviceException("This benchmark needs a real GPU. See bin/warpjar doctor.");
    }
    try {
      return PythonWorker.start(bench, MatmulBenchmark.class, "torch_matmul.py");
    } catch (IOException e) {
      bench.out().println("torch is left out: " + e.getMessage());
      return null;
    }
  }

  private static Standings race(Bench bench, Device gpu, @Nullable PythonWorker torch, Job job) {
    Unit unit = job.side < 1024 ? Unit.MICROSECONDS : Unit.teraflops(2 * Math.pow(job.side, 3));
    Race race = new Race(job.title(), unit, job.calls);
    if (torch != null) {
      race.addForeign(TORCH, torch.trial(job.type + " " + job.side));
    }
    Matmul plain = Matmul.of(job.side, job.side, job.side);
    Matmul matmul = job.type.equals("tf32") ? plain.withTf32() : plain;
    try (Blas blas = Blas.open(gpu);
        Blas tuned = Blas.open(gpu);
        Squares squares = new Squares(gpu, job.type, job.side)) {
      race.add(PREFERRED, checked(bench, blas, matmul, squares));
      if (Backends.evidence().orElseThrow().isComplete()) {
        Matmul onLibrary = matmul.via(MatmulPath.CUBLAS_LT);
        tuned.tune(onLibrary, squares.a, squares.b, squares.c);
        race.add(TUNED, checked(bench, tuned, onLibrary, squares));
      }
      race.add(OWN, checked(bench, blas, matmul.via(MatmulPath.WARPJAR), squares));
      return bench.run(race, Duration.ofSeconds(3));
    }
  }

  private static Trial checked(Bench bench, Blas blas, Matmul matmul, Squares squares) {
    squares.spoilProduct();
    MatmulRoute route = blas.multiply(matmul, squares.a, squares.b, squares.c);
    squares.checkProduct(route);
    bench.out().println(route);
    Device gpu = squares.c.device();
    DeviceEvent start = gpu.newTimedEvent();
    DeviceEvent end = gpu.newTimedEvent();
    return calls -> {
      gpu.defaultStream().record(start);
      for (int i = 0; i < calls; i++) {
        blas.multiply(matmul, squares.a, squares.b, squares.c);
      }
      gpu.defaultStream().record(end);
      return end.timeSince(start).toNanos();
    };
  }

  private static void judge(
      Standings standings, String name, String rival, double target, List<String> verdicts) {
    if (target > 0 && standings.has(rival)) {
      double speed = standings.timeRatio(rival, name);
      verdicts.add(
          String.format(
              Locale.ROOT,
              "%-12s %s: %.3f times the speed of %s; the target of %s is %s",
              standings.title(),
              name,
              speed,
              rival,
              target,
              speed >= target ? "met" : "MISSED"));
    }
  }
}
