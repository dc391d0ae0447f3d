package dev.warpjar;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.LaunchException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Profiler;
import dev.warpjar.runtime.graph.Replay;
import dev.warpjar.runtime.graph.Snapshot;
import dev.warpjar.runtime.memory.Region;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Times some candidates as graphs, in turns, each from the same data. It leaves that as it was. */
final class Trials<C> {
  private static final int FEWEST_ROUNDS = 9;

  /**
   * The launch's own jitter hides differences between short trials, so they get more rounds while
   * time allows.
   */
  private static final int MOST_ROUNDS = 201;

  private static final long ENOUGH_NANOS = 200_000_000;

  /** After the first two rounds, those that are this much slower than the best drop out. */
  private static final double HOPELESS = 1.3;

  private final DeviceStream stream;
  private final List<Trial> trials = new ArrayList<>();
  private final List<Region> reach = new ArrayList<>();

  private final class Trial {
    final C candidate;
    final Replay graph;
    final List<Long> nanos = new ArrayList<>();

    Trial(C candidate, Replay graph) {
      this.candidate = candidate;
      this.graph = graph;
    }

    /** The lower of the middle two, so that a first run that loads the code does not count. */
    long median() {
      return nanos.stream().sorted().toList().get((nanos.size() - 1) / 2);
    }
  }

  private Trials(DeviceStream stream) {
    this.stream = stream;
  }

  static <C> C fastest(DeviceStream stream, List<C> candidates, Consumer<? super C> work) {
    Trials<C> race = new Trials<>(stream);
    try {
      race.recordAll(candidates, work);
      return race.run();
    } finally {
      race.trials.forEach(trial -> trial.graph.close());
    }
  }

  private void recordAll(List<C> candidates, Consumer<? super C> work) {
    RuntimeException first = null;
    for (C candidate : candidates) {
      try {
        trials.add(
            new Trial(
                candidate, Replay.recordTrial(stream.queue, () -> work.accept(candidate), reach)));
      } catch (LaunchException | UnsupportedOperationException refusal) {
        first = first == null ? refusal : first;
      }
    }
    if (trials.isEmpty()) {
      throw Objects.requireNonNull(first);
    }
  }

  /** Else a short trial would end before its second event is queued. */
  private Runnable hold() {
    Context context = stream.device().context;
    Profiler profiler = context.meter.profiler();
    stream.queue.begin();
    try {
      return profiler.hold(stream.queue.target());
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      stream.queue.end();
    }
  }

  private C run() {
    Device device = stream.device();
    Snapshot snapshot = new Snapshot(stream.queue, reach);
    try (DeviceArray backup = device.allocateBytes(snapshot.bytes());
        DeviceEvent start = device.newTimedEvent();
        DeviceEvent end = device.newTimedEvent()) {
      Region room = backup.view.region();
      List<Trial> left = new ArrayList<>(trials);
      snapshot.saveIn(room);
      long begun = System.nanoTime();
      for (int round = 1;
          left.size() > 1
              && round <= (System.nanoTime() - begun < ENOUGH_NANOS ? MOST_ROUNDS : FEWEST_ROUNDS);
          round++) {
        for (Trial trial : left) {
          Runnable release = hold();
          stream.record(start);
          trial.graph.launch(stream.queue);
          stream.record(end);
          release.run();
          snapshot.restoreFrom(room); // Before the wait, which an interrupt can end.
          trial.nanos.add(end.timeSince(start).toNanos());
        }
        left.sort(Comparator.comparingLong(Trial::median));
        double limit = round < 2 ? Double.POSITIVE_INFINITY : HOPELESS * left.getFirst().median();
        left.removeIf(trial -> trial.median() > limit);
      }
      stream.synchronize();
      return left.getFirst().candidate;
    }
  }
}
