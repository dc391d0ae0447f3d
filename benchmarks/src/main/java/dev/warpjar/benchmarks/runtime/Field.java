package dev.warpjar.benchmarks.runtime;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The contenders that can run on this machine, all with the same code for the kernel. */
final class Field implements AutoCloseable {
  static final String CXX = "C++";

  /** The same C++ on other streams: how far it is from the first is the noise. */
  static final String CONTROL = "C++ again";

  static final String FFM = "Warpjar ffm";
  static final String WARPJAR_JCUDA = "Warpjar jcuda";
  static final String JCUDA = "JCuda";
  static final String JAVACPP = "JavaCPP";
  static final String CUPY = "CuPy";
  static final List<String> NAMES = List.of(CXX, CONTROL, FFM, WARPJAR_JCUDA, JCUDA, JAVACPP, CUPY);

  private final Bench bench;
  private final Map<String, Contender> contenders = new LinkedHashMap<>();
  private final Path moduleFile;

  Field(Bench bench) throws IOException, InterruptedException {
    this.bench = bench;
    WarpjarContender ffm = new WarpjarContender("ffm");
    ModuleRequest<?> code = ffm.request();
    String artifact = code.artifact().name().toLowerCase(Locale.ROOT);
    Path file = Files.write(bench.file("vectors." + artifact), code.read());
    moduleFile = file;
    bench.out().printf("%s, from %s%n", ffm.device().caps(), artifact);
    bench
        .out()
        .printf(
            "Java %s, %d processors%n",
            Runtime.version(), Runtime.getRuntime().availableProcessors());
    try (ExecutorService slow = Executors.newCachedThreadPool()) {
      Future<Cxx> floor = slow.submit(() -> Cxx.load(bench, Field.class, "floor.cpp"));
      Future<Contender> cupy = slow.submit(() -> new CupyContender(bench, file));
      enter(CXX, () -> new CxxContender(floor.get(), file));
      if (has(CXX)) {
        enter(CONTROL, () -> new CxxContender(floor.get(), file));
      }
      contenders.put(FFM, ffm);
      enter(WARPJAR_JCUDA, () -> new WarpjarContender("jcuda"));
      enter(JCUDA, () -> new JcudaContender(file.toString()));
      enter(JAVACPP, () -> new JavacppContender(file.toString()));
      enter(CUPY, cupy::get);
    }
    bench.out().println();
  }

  private void enter(String name, Callable<Contender> opening) throws InterruptedException {
    try {
      contenders.put(name, opening.call());
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      bench
          .out()
          .println(name + " is left out: " + (e instanceof ExecutionException ? e.getCause() : e));
    }
  }

  boolean has(String name) {
    return contenders.containsKey(name);
  }

  Path moduleFile() {
    return moduleFile;
  }

  /** Enters everyone in a race. */
  Race lineUp(Race race, Work work, int bytes) {
    contenders.forEach(
        (name, contender) -> {
          Trial trial = contender.prepare(work, bytes);
          if (contender instanceof JvmContender) {
            race.add(name, trial);
          } else {
            race.addForeign(name, trial);
          }
        });
    return race;
  }

  void verify() {
    contenders.values().forEach(Contender::verify);
    HostArrays.verify();
  }

  @Override
  public void close() {
    contenders.values().forEach(Contender::close);
  }
}
