package dev.warpjar.benchmarks.matmul;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Trial;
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
 * Products of normal random numbers: torch, the preferred path, and our own kernels. Each turn is
 * timed by events around its calls, so for a small product it is the call rate that counts.
 */
public final class MatmulBenchmark implements Benchmark {
  private static final String TORCH = "torch";
  private static final String PREFERRED = "Warpjar";
  private static final String OWN = "Warpjar's own kernels";
  private static final String TUNED = "Warpjar, tuned cuBLASLt";

  private static final List<Job> JOBS =
      List.of(
          Job.cube("bf16", 8192, 10, 0.98, 0.9),
          Job.cube("f16", 4096, 40, 0.98, 0.9),
          Job.cube("fp8", 8192, 10, 0.98, 0),
          Job.cube("int8", 8192, 10, 0, 0),
          Job.cube("f32", 4096, 4, 0.98, 0.7),
          Job.cube("tf32", 4096, 10, 0, 0),
          Job.cube("f64", 4096, 3, 0, 0),
          new Job("bf16", 8, 14336, 4096, 200, 0, 0.9),
          new Job("bf16", 128, 4096, 14336, 200, 0, 0),
          Job.cube("bf16", 1024, 500, 0, 0),
          Job.cube("bf16", 256, 1000, 2, 0));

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
          judge(standings, PREFERRED, TORCH, job.ofTorch(), verdicts);
          judge(standings, OWN, PREFERRED, job.ownOfPreferred(), verdicts);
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
    Race race = new Race(job.title(), job.unit(), job.calls());
    if (torch != null) {
      race.addForeign(TORCH, torch.trial(job.request()));
    }
    try (Blas blas = Blas.open(gpu);
        Blas tuned = Blas.open(gpu);
        DeviceArray.OfFloat one = gpu.upload(new float[] {1});
        Matrices matrices = new Matrices(gpu, job)) {
      Matmul matmul = job.matmul(one);
      race.add(PREFERRED, checked(bench, blas, matmul, matrices));
      if (Backends.evidence().orElseThrow().isComplete()) {
        Matmul onLibrary = matmul.via(MatmulPath.CUBLAS_LT);
        tuned.tune(onLibrary, matrices.a, matrices.b, matrices.c);
        race.add(TUNED, checked(bench, tuned, onLibrary, matrices));
      }
      race.add(OWN, checked(bench, blas, matmul.via(MatmulPath.WARPJAR), matrices));
      return bench.run(race, Duration.ofSeconds(3));
    }
  }

  private static Trial checked(Bench bench, Blas blas, Matmul matmul, Matrices matrices) {
    matrices.spoilProduct();
    MatmulRoute route = blas.multiply(matmul, matrices.a, matrices.b, matrices.c);
    matrices.checkProduct(route);
    bench.out().println(route);
    Device gpu = matrices.c.device();
    DeviceEvent start = gpu.newTimedEvent();
    DeviceEvent end = gpu.newTimedEvent();
    return calls -> {
      gpu.defaultStream().record(start);
      for (int i = 0; i < calls; i++) {
        blas.multiply(matmul, matrices.a, matrices.b, matrices.c);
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
              "%-20s %s: %.3f times the speed of %s; the target of %s is %s",
              standings.title(),
              name,
              speed,
              rival,
              target,
              speed >= target ? "met" : "MISSED"));
    }
  }
}
