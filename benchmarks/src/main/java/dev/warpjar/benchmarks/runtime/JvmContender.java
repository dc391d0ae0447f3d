package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;

/** The loops that all contenders in Java share, so that they differ only in the calls. */
abstract class JvmContender implements Contender {
  /** A stream with arrays of its own. */
  interface Lane {
    void launch();

    void await();

    /** Records {@link Work#GRAPH_NODES} launches, and returns what replays them. */
    Runnable recordGraph();

    /** Returns a copy that is complete, for the host's purposes, when it returns. */
    Runnable arrayCopy(float[] host, boolean up);

    /** Returns what queues a copy. */
    Runnable pinnedCopy(int bytes, boolean up);

    Runnable allocateAndFree(int bytes);
  }

  private final ExecutorService crew =
      Executors.newFixedThreadPool(Work.THREADS, Thread.ofPlatform().daemon().factory());
  private final List<Lane> lanes = new ArrayList<>();

  abstract Lane newLane();

  /** Makes the context current, if the binding needs that. Outside the time. */
  void enter() {}

  void leave() {}

  @Override
  public final Trial prepare(Work work, int bytes) {
    enter();
    try {
      while (lanes.size() < (work == Work.THREADED_LAUNCH ? Work.THREADS : 1)) {
        lanes.add(newLane());
      }
      return entered(trial(lanes.getFirst(), work, bytes));
    } finally {
      leave();
    }
  }

  private Trial trial(Lane lane, Work work, int bytes) {
    return switch (work) {
      case LAUNCH -> count -> launch(lane, count);
      case LAUNCH_AND_WAIT -> count -> launchAndWait(lane, count);
      case THREADED_LAUNCH -> this::launchTogether;
      case REPLAY -> Trial.of(lane.recordGraph(), lane::await);
      case UPLOAD, DOWNLOAD ->
          Trial.of(lane.arrayCopy(HostArrays.of(bytes), work == Work.UPLOAD), lane::await);
      case PINNED_UPLOAD, PINNED_DOWNLOAD ->
          Trial.of(lane.pinnedCopy(bytes, work == Work.PINNED_UPLOAD), lane::await);
      case ALLOCATE -> Trial.of(lane.allocateAndFree(bytes), lane::await);
    };
  }

  private Trial entered(Trial trial) {
    return count -> {
      enter();
      try {
        return trial.nanosFor(count);
      } finally {
        leave();
      }
    };
  }

  private static long launch(Lane lane, int count) {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      lane.launch();
    }
    long nanos = System.nanoTime() - start;
    lane.await();
    return nanos;
  }

  private static long launchAndWait(Lane lane, int count) {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      lane.launch();
      lane.await();
    }
    return System.nanoTime() - start;
  }

  private long launchTogether(int count) {
    Phaser ready = new Phaser(1 + Work.THREADS);
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (Lane lane : lanes) {
      Trial share = entered(launches -> launch(lane, launches));
      Runnable task =
          () -> {
            ready.arriveAndAwaitAdvance();
            share.nanosFor(count / Work.THREADS);
          };
      running.add(CompletableFuture.runAsync(task, crew));
    }
    ready.arriveAndAwaitAdvance();
    long start = System.nanoTime();
    running.forEach(CompletableFuture::join);
    return System.nanoTime() - start;
  }

  /** The peers' device memory goes with the process. */
  @Override
  public void close() {
    crew.close();
  }
}
