package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Contenders;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.peers.SaxpyFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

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

  private final Map<String, Contender> contenders;
  private final Path moduleFile;

  Field(Bench bench) throws IOException, InterruptedException {
    WarpjarContender ffm = new WarpjarContender("ffm");
    Path file = SaxpyFile.write(bench, ffm.vectors());
    moduleFile = file;
    Callable<Cxx> floor = Cxx.shared(bench, Field.class, "floor.cpp");
    Contenders<Contender> others = new Contenders<>(bench);
    others.offer(CXX, () -> new CxxContender(floor.call(), file));
    others.offer(CONTROL, () -> new CxxContender(floor.call(), file));
    others.offer(CUPY, () -> new CupyContender(bench, file));
    others.offerInTurn(WARPJAR_JCUDA, () -> new WarpjarContender("jcuda"));
    others.offerInTurn(JCUDA, () -> new JcudaContender(file));
    others.offerInTurn(JAVACPP, () -> new JavacppContender(file));
    contenders = new TreeMap<>(Comparator.comparingInt(NAMES::indexOf));
    contenders.putAll(others.open());
    contenders.put(FFM, ffm);
    bench.out().println();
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

  /** Throws if any contender has done the last race's work wrongly. */
  void verify() {
    contenders.values().forEach(Contender::verify);
  }

  @Override
  public void close() {
    contenders.values().forEach(Contender::close);
  }
}
