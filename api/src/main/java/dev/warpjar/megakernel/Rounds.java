package dev.warpjar.megakernel;

import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.WaitInterruptedException;
import java.time.Duration;

/** The strategies, each for a count and for a condition. */
final class Rounds {
  private static final long LONGEST_POLLED_RUN_NANOS = 50_000_000;
  private static final long LATEST_WAKING_NANOS = 1_200_000;
  private static final int PREDICTED_PER_ERROR = 16;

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
    launches.prepare();
    if (!graph.hasCondition()) {
      switch (plan.strategy()) {
        case FUSED -> launches.fused();
        case GRAPH -> replay(Cost.roundsPerGraph(limit, graph.phases.size()));
        case HOST_LOOP -> queueRounds(limit);
      }
      awaitEnd(start);
      return launches.hasMailbox() ? launches.status() : new Status(limit, false);
    }
    switch (plan.strategy()) {
      case FUSED -> launches.fused();
      case GRAPH -> loopCondition.repeat(launches, this::queueCheckedRound);
      case HOST_LOOP -> {
        return checkEachRound();
      }
    }
    awaitEnd(start);
    return launches.status();
  }

  private void queueRounds(int count) {
    for (int ahead = 0; ahead < count; ahead++) {
      checkInterrupt();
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
        checkInterrupt();
        graph.launch();
      }
    }
    queueRounds(limit % roundsEach);
  }

  private void queueCheckedRound() {
    launches.round(0);
    launches.finish(0);
  }

  private Status checkEachRound() {
    Status status;
    do {
      checkInterrupt();
      queueCheckedRound();
      status = launches.status();
    } while (!status.stopped() && status.rounds() < limit);
    return status;
  }

  /** The host's loops may run for hours without a wait that is long enough to notice one. */
  private static void checkInterrupt() {
    if (Thread.currentThread().isInterrupted()) {
      throw new WaitInterruptedException();
    }
  }

  /**
   * A parked thread wakes up to a millisecond late on some systems, which a short run would feel.
   * So a platform thread sleeps only until shortly before the predicted end, and polls around that.
   */
  private void awaitEnd(long start) {
    long predicted = (long) (plan.choice.micros() * 1e3);
    if (predicted < LONGEST_POLLED_RUN_NANOS && !Thread.currentThread().isVirtual()) {
      long margin = predicted / PREDICTED_PER_ERROR + LATEST_WAKING_NANOS;
      long sleep = predicted - margin - (System.nanoTime() - start);
      if (sleep > 0 && stream.synchronize(Duration.ofNanos(sleep))) {
        return;
      }
      while (System.nanoTime() - start < predicted + margin && !stream.isIdle()) {
        Thread.onSpinWait();
      }
    }
    stream.synchronize();
  }
}
