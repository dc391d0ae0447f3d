package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** The loops that all contenders in Java share, so that they differ only in the calls. */
abstract class JvmContender implements Contender {
  /** A stream with arrays of its own. */
  interface Lane {
    void launch();

    void await();

    /** Records {@link Work#GRAPH_NODES} launches, and returns what replays them. */
    Runnable recordGraph();

    /** Waits for the whole device, and so for the arrival of every copy. */
    void awaitDevice();

    /** Returns copies that are complete, for the host's purposes, when they return. */
    Copies arrayCopies(float[] host);

    /** Returns copies that are queued. */
    Copies pinnedCopies(int bytes);

    Runnable allocateAndFree(int bytes, boolean onStream);

    /** Returns the array to which each launch adds one. */
    float[] sums();
  }

  /** Above this, adding one to a float changes nothing. */
  private static final long LAST_COUNTABLE = 1 << 24;

  private final ExecutorService threads =
      Executors.newFixedThreadPool(Work.THREADS, Thread.ofPlatform().daemon().factory());
  private final List<Lane> lanes = new ArrayList<>();
  private final long[] launches = new long[Work.THREADS];
  private @Nullable Copies unverified;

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
      case LAUNCH -> counted(count -> launch(lane, count), 1);
      case LAUNCH_AND_WAIT -> counted(count -> launchAndWait(lane, count), 1);
      case THREADED_LAUNCH -> this::launchTogether;
      case REPLAY -> counted(Trial.of(lane.recordGraph(), lane::await), Work.GRAPH_NODES);
      case UPLOAD, DOWNLOAD ->
          copy(lane, lane.arrayCopies(HostArrays.of(bytes)), work == Work.UPLOAD);
      case PINNED_UPLOAD, PINNED_DOWNLOAD ->
          copy(lane, lane.pinnedCopies(bytes), work == Work.PINNED_UPLOAD);
      case ALLOCATE, ALLOCATE_ON_STREAM ->
          Trial.of(lane.allocateAndFree(bytes, work == Work.ALLOCATE_ON_STREAM), lane::await);
    };
  }

  private Trial counted(Trial trial, int launchesEach) {
    return count -> {
      launches[0] += (long) count * launchesEach;
      return trial.nanosFor(count);
    };
  }

  private Trial copy(Lane lane, Copies copies, boolean up) {
    unverified = copies;
    copies.up().run();
    lane.awaitDevice();
    return Trial.of(up ? copies.up() : copies.down(), lane::awaitDevice);
  }

  @Override
  public final void verify() {
    enter();
    try {
      if (unverified != null) {
        unverified.verifyRoundTrip(lanes.getFirst()::awaitDevice, getClass().getSimpleName());
        unverified = null;
      }
      for (int i = 0; i < lanes.size(); i++) {
        for (float sum : lanes.get(i).sums()) {
          if (sum != (float) Math.min(launches[i], LAST_COUNTABLE)) {
            throw new IllegalStateException(
                "%s ran %s of %d launches."
                    .formatted(getClass().getSimpleName(), sum, launches[i]));
          }
        }
      }
    } finally {
      leave();
    }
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
    Arrays.setAll(launches, i -> launches[i] + count / Work.THREADS);
    Phaser ready = new Phaser(1 + Work.THREADS);
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (Lane lane : lanes) {
      Trial share = entered(own -> launch(lane, own));
      Runnable task =
          () -> {
            ready.arriveAndAwaitAdvance();
            share.nanosFor(count / Work.THREADS);
          };
      running.add(CompletableFuture.runAsync(task, threads));
    }
    ready.arriveAndAwaitAdvance();
    long start = System.nanoTime();
    running.forEach(CompletableFuture::join);
    return System.nanoTime() - start;
  }

  /** The peers' device memory goes with the process. */
  @Override
  public void close() {
    threads.close();
  }
}
