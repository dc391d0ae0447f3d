package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Callers that each send an equal share of a turn's requests, on a thread each. The turn's time is
 * that until the last has ended, so it includes their inputs and checks.
 */
final class ConcurrentCallers implements Trial {
  private final List<Caller> callers;
  private final Executor threads;
  private final Latencies latencies;

  ConcurrentCallers(List<Caller> callers, Executor threads, Latencies latencies) {
    this.callers = callers;
    this.threads = threads;
    this.latencies = latencies;
  }

  @Override
  public long nanosFor(int requests) {
    int share = requests / callers.size();
    if (share * callers.size() != requests) {
      throw new IllegalArgumentException(
          callers.size() + " callers cannot share " + requests + " requests evenly.");
    }
    long[][] waits = new long[callers.size()][share];
    List<CompletableFuture<Void>> running = new ArrayList<>();
    long start = System.nanoTime();
    for (int i = 0; i < waits.length; i++) {
      Caller caller = callers.get(i);
      long[] own = waits[i];
      running.add(
          CompletableFuture.runAsync(() -> Arrays.setAll(own, _ -> caller.send()), threads));
    }
    CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)).join();
    long nanos = System.nanoTime() - start;
    latencies.addTurn(waits);
    return nanos;
  }
}
