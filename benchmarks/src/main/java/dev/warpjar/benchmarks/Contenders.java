package dev.warpjar.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Opens a benchmark's contenders side by side, since nvcc and Python's imports take seconds. */
public final class Contenders<C> {
  private final Bench bench;
  private final List<Opening<C>> openings = new ArrayList<>();

  private record Opening<C>(String name, Callable<C> call, boolean inTurn) {}

  public Contenders(Bench bench) {
    this.bench = bench;
  }

  /** Adds one, unless the user's {@code --contenders} leaves it out. */
  public void offer(String name, Callable<C> opening) {
    if (bench.admits(name)) {
      openings.add(new Opening<>(name, opening, false));
    }
  }

  /** Likewise for a Java binding. Those load their native libraries one after another. */
  public void offerInTurn(String name, Callable<C> opening) {
    if (bench.admits(name)) {
      openings.add(new Opening<>(name, opening, true));
    }
  }

  /** Returns those that can run on this machine, by name, and says why the others cannot. */
  public Map<String, C> open() throws InterruptedException {
    Map<String, Future<C>> started = new LinkedHashMap<>();
    try (ExecutorService threads = Executors.newCachedThreadPool();
        ExecutorService oneThread = Executors.newSingleThreadExecutor()) {
      for (Opening<C> opening : openings) {
        started.put(opening.name, (opening.inTurn ? oneThread : threads).submit(opening.call));
      }
    }
    Map<String, C> opened = new LinkedHashMap<>();
    for (var contender : started.entrySet()) {
      try {
        opened.put(contender.getKey(), contender.getValue().get());
      } catch (ExecutionException e) {
        bench.out().println(contender.getKey() + " is left out: " + e.getCause());
      }
    }
    return opened;
  }
}
