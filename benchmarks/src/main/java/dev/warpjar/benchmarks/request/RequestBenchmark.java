package dev.warpjar.benchmarks.request;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Contenders;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Summary;
import dev.warpjar.benchmarks.Verdict;
import dev.warpjar.benchmarks.kernels.Vectors;
import dev.warpjar.benchmarks.peers.JavacppSaxpy;
import dev.warpjar.benchmarks.peers.JcudaSaxpy;
import dev.warpjar.benchmarks.peers.SaxpyFile;
import dev.warpjar.benchmarks.request.CxxRival.Style;
import dev.warpjar.model.DeviceFeature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** {@code benchmarks/run request}. */
public final class RequestBenchmark implements Benchmark {
  @Override
  public String name() {
    return "request";
  }

  @Override
  public String summary() {
    return "Upload, launch and download, from one caller and from many.";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<Row> rows = Row.ALL.stream().filter(row -> bench.wants(row.title())).toList();
    if (rows.isEmpty()) {
      return;
    }
    try (Device gpu = Device.open()) {
      Vectors vectors = Vectors.load(gpu);
      Path moduleFile = SaxpyFile.write(bench, vectors);
      boolean real = gpu.caps().supports(DeviceFeature.NATIVE_HANDLES);
      Map<String, Rival> rivals = real ? openRivals(bench, rows, moduleFile) : Map.of();
      bench.out().println(real ? "" : "The others are left out: they need a real GPU.\n");
      try (WarpjarRequests warpjar = new WarpjarRequests(gpu, vectors)) {
        WarmUp.code(warpjar, rivals.values(), Row.SMALL / Float.BYTES);
        WarmUp.heap();
        Summary table = bench.summary(Row.WARPJAR, Row.COLUMNS);
        rows.forEach(row -> race(bench, row, warpjar, rivals, table));
      } finally {
        rivals.values().forEach(Rival::close);
      }
    }
  }

  private static Map<String, Rival> openRivals(Bench bench, List<Row> rows, Path file)
      throws IOException, InterruptedException {
    Class<?> here = RequestBenchmark.class;
    bench.unpack(here, "request_loop.py");
    Callable<Cxx> floor = Cxx.shared(bench, here, "requests.cpp");
    Contenders<Rival> rivals = new Contenders<>(bench);
    for (String name : rows.stream().flatMap(row -> row.rivals().stream()).distinct().toList()) {
      switch (name) {
        case Row.NAIVE -> rivals.offer(name, () -> new CxxRival(floor.call(), file, Style.NAIVE));
        case Row.CAREFUL ->
            rivals.offer(name, () -> new CxxRival(floor.call(), file, Style.CAREFUL));
        case Row.MAPPED -> rivals.offer(name, () -> new CxxRival(floor.call(), file, Style.MAPPED));
        case Row.JCUDA, Row.JCUDA_KEEPING ->
            rivals.offerInTurn(
                name, () -> new JcudaRival(new JcudaSaxpy(file), name.equals(Row.JCUDA_KEEPING)));
        case Row.JAVACPP, Row.JAVACPP_KEEPING ->
            rivals.offerInTurn(
                name,
                () -> new JavacppRival(new JavacppSaxpy(file), name.equals(Row.JAVACPP_KEEPING)));
        case Row.CUPY -> rivals.offer(name, () -> python(bench, "cupy_request.py", file));
        case Row.TORCH -> rivals.offer(name, () -> python(bench, "torch_request.py", file));
        default -> throw new IllegalArgumentException("There is no contender " + name);
      }
    }
    return rivals.open();
  }

  private static Rival python(Bench bench, String script, Path moduleFile) throws IOException {
    return new PythonRival(
        PythonWorker.start(bench, RequestBenchmark.class, script, moduleFile.toString()));
  }

  private static void race(
      Bench bench, Row row, WarpjarRequests warpjar, Map<String, Rival> rivals, Summary table) {
    if (row.load() == Load.ONE_CALLER) {
      WarmUp.code(warpjar, rivals.values(), row.elements());
    }
    Race race = row.race();
    for (String name : row.rivals()) {
      Rival rival = rivals.get(name);
      if (rival != null && rival.isJava()) {
        race.add(name, rival.trial(row.load(), row.elements()));
      } else if (rival != null) {
        race.addForeign(name, rival.trial(row.load(), row.elements()));
      }
    }
    Latencies latencies = new Latencies(row.requests());
    race.add(Row.WARPJAR, warpjar.trial(row.load(), row.elements(), latencies));
    Standings standings = bench.run(race, row.duration());
    List<Verdict> verdicts = new ArrayList<>();
    row.targets().forEach(target -> verdicts.add(target.judge(standings, Row.WARPJAR)));
    if (row.load().isVirtual()) {
      verdicts.add(latencies.judgeLast(standings.rounds()));
    }
    table.add(standings, verdicts);
  }
}
