package dev.warpjar.megakernel;

import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.StreamLoan;
import dev.warpjar.runtime.Readback;
import java.time.Duration;

/** The strategies, each for a count and for a condition. */
final class Rounds {
  private static final double SHORTEST_SLEEP_MICROS = 300;
  private static final double SLEPT_SHARE = 0.93;

  private final Plan plan;
  private final Launches launches;
  private final LoopCondition loopCondition;
  private final DeviceStream stream;
  private final int limit;

  record Status(int rounds, boolean stopped) {}

  Rounds(Plan plan, Launches launches, LoopCondition loopCondition) {
    this.plan = plan;
    this.launches = launches;
    this.loopCondition = loopCondition;
    this.stream = launches.stream;
    this.limit = plan.iteration.roundLimit;
  }

  /** Runs the plan to its end. */
  Status run(PhaseGraph graph) {
    long start = System.nanoTime();
    launches.control.fill(0, stream);
    if (!graph.hasCondition()) {
      switch (plan.strategy()) {
        case FUSED -> launches.fused();
        case GRAPH -> replay(Cost.roundsPerGraph(limit, graph.phases.size()));
        case HOST_LOOP -> queueRounds(limit);
      }
      awaitEnd(start);
      return new Status(limit, false);
    }
    try (Readback readback = new Readback(StreamQueue.of(stream))) {
      switch (plan.strategy()) {
        case FUSED -> launches.fused();
        case GRAPH -> loopCondition.repeat(launches, this::queueCheckedRound);
        case HOST_LOOP -> {
          return checkEachRound(readback);
        }
      }
      queueStatus(readback);
      awaitEnd(start);
      return status(readback);
    }
  }

  private void queueRounds(int count) {
    for (int ahead = 0; ahead < count; ahead++) {
      launches.round(ahead);
    }
  }

  /** The graph is made for each run, since a kept one would keep the caller's arrays. */
  private void replay(int roundsEach) {
    try (DeviceGraph graph =
        stream.recordGraph(
            () -> {
              queueRounds(roundsEach);
              launches.finish(roundsEach - 1);
            })) {
      for (int i = 0; i < limit / roundsEach; i++) {
        graph.launch();
      }
    }
    queueRounds(limit % roundsEach);
  }

  private void queueCheckedRound() {
    launches.round(0);
    launches.finish(0);
  }

  private Status checkEachRound(Readback readback) {
    Status status;
    do {
      queueCheckedRound();
      queueStatus(readback);
      stream.synchronize();
      status = status(readback);
    } while (!status.stopped() && status.rounds() < limit);
    return status;
  }

  private void queueStatus(Readback readback) {
    try (StreamLoan loan = stream.lend()) {
      readback.queue(loan.address(launches.control));
    }
  }

  private static Status status(Readback readback) {
    long words = readback.value();
    return new Status((int) words, words >>> Integer.SIZE != 0);
  }

  /**
   * A wait polls less often the longer it lasts, and so oversleeps. Starting a second one just
   * before the predicted end has it spinning when that comes.
   */
  private void awaitEnd(long start) {
    double micros = plan.choice.micros() * SLEPT_SHARE - (System.nanoTime() - start) / 1e3;
    if (micros < SHORTEST_SLEEP_MICROS
        || !stream.synchronize(Duration.ofNanos((long) (micros * 1e3)))) {
      stream.synchronize();
    }
  }
}
