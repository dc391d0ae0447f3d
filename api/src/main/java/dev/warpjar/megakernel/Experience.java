package dev.warpjar.megakernel;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What the runs of one cached plan on one card have shown. Its monitor guards all of it. */
final class Experience {
  /** One run may have met a cold JVM or a busy card, so the best of the last few counts. */
  private static final int REMEMBERED = 3;

  private static final int TRIALS = 2;

  /** After this many runs without it, a candidate's figures may be out of date. */
  private static final int SHELF_LIFE = 200;

  /** An untried candidate gets a real run if it is predicted within this factor of the best. */
  private static final double WORTH_TRYING = 1.25;

  // A shorter run shows its set-up and little else.
  private static final int FEWEST_TELLING_ROUNDS = 16;
  private static final double SHORTEST_TELLING_MICROS = 2000;

  private static final int ROUNDS_UNTIL_KNOWN = 100;
  private static final double LIGHTEST_WORK = 0.2;

  private final History[] histories = new History[Candidate.SLOTS];
  private long runs;

  /** What it is stored under. */
  final String subject;

  private long knowledge;
  private int lastRounds = ROUNDS_UNTIL_KNOWN;

  /** The phases' time over the stencil's, for candidates that have no figures of their own. */
  private double weight = 1;

  /** One candidate's times for a round, each over its {@link Cost}'s. */
  private static final class History {
    final double[] ratios = new double[REMEMBERED];
    long figures;
    long trials;
    long lastRun;

    double bestRatio() {
      double best = ratios[0];
      for (int i = 1; i < Math.min(figures, REMEMBERED); i++) {
        best = Math.min(best, ratios[i]);
      }
      return best;
    }
  }

  /**
   * A candidate's predicted time.
   *
   * @param measured whether its own runs gave {@code roundMicros}
   * @param tried whether it has had its trials
   */
  record Estimate(
      Candidate candidate,
      Cost cost,
      int rounds,
      double roundMicros,
      boolean measured,
      boolean tried) {
    double micros() {
      return cost.setUp() + rounds * roundMicros;
    }
  }

  Experience(String subject) {
    this.subject = subject;
    for (int slot = 0; slot < histories.length; slot++) {
      histories[slot] = new History();
    }
  }

  synchronized Estimate estimate(Candidate candidate, Cost cost, int limit, boolean stopsEarly) {
    History history = histories[candidate.slot()];
    boolean fresh = runs - history.lastRun < SHELF_LIFE;
    boolean measured = fresh && history.figures >= TRIALS;
    return new Estimate(
        candidate,
        cost,
        stopsEarly ? Math.min(limit, lastRounds) : limit,
        measured ? history.bestRatio() * cost.round() : cost.overhead() + weight * cost.work(),
        measured,
        fresh && history.trials >= TRIALS);
  }

  /**
   * Takes over what an earlier process has {@linkplain #summary learnt}. Anything else is ignored.
   */
  synchronized void recall(String summary) {
    double[] numbers;
    try {
      numbers = Stream.of(summary.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    } catch (NumberFormatException _) {
      return;
    }
    if (numbers.length != histories.length + 1
        || !DoubleStream.of(numbers).allMatch(it -> it >= 0 && Double.isFinite(it))) {
      return;
    }
    weight = Math.max(LIGHTEST_WORK, numbers[histories.length]);
    for (int slot = 0; slot < histories.length; slot++) {
      if (numbers[slot] > 0) {
        Arrays.fill(histories[slot].ratios, numbers[slot]);
        histories[slot].figures = TRIALS;
        histories[slot].trials = TRIALS;
      }
    }
  }

  /** Returns each candidate's best ratio, or 0, and then the weight. */
  synchronized String summary() {
    return Stream.of(histories)
            .map(it -> (it.figures < TRIALS ? 0 : (float) it.bestRatio()) + " ")
            .collect(Collectors.joining())
        + (float) weight;
  }

  static Estimate quickest(List<Estimate> estimates) {
    Estimate best = estimates.getFirst();
    for (Estimate estimate : estimates) {
      best = estimate.micros() < best.micros() ? estimate : best;
    }
    return best;
  }

  /** Returns the quickest, unless one that is nearly as quick has yet to be tried. */
  static Estimate choose(List<Estimate> estimates) {
    Estimate choice = quickest(estimates);
    double bar = choice.micros() * WORTH_TRYING;
    for (Estimate estimate : estimates) {
      if (!estimate.tried() && estimate.micros() < bar) {
        choice = estimate;
        bar = estimate.micros();
      }
    }
    return choice;
  }

  /** Returns a number that changes whenever an estimate may. */
  synchronized long knowledge() {
    return knowledge;
  }

  /** Returns whether a candidate has just had its last trial, so that there is more to store. */
  synchronized boolean learn(Estimate ran, int rounds, double micros) {
    History history = histories[ran.candidate().slot()];
    Cost cost = ran.cost();
    boolean news = history.trials < TRIALS || runs - history.lastRun >= SHELF_LIFE;
    history.trials++;
    history.lastRun = ++runs;
    for (History other : histories) {
      news |= runs - other.lastRun == SHELF_LIFE;
    }
    boolean telling = rounds >= FEWEST_TELLING_ROUNDS || micros >= SHORTEST_TELLING_MICROS;
    if (news || telling || rounds != lastRounds) {
      knowledge++;
    }
    lastRounds = rounds;
    if (telling) {
      double round = Math.max(micros - cost.setUp(), micros / 2) / rounds;
      history.ratios[(int) (history.figures++ % REMEMBERED)] = round / cost.round();
      double work = history.bestRatio() * cost.round() - cost.overhead();
      weight = Math.max(LIGHTEST_WORK, work / cost.work());
    }
    return telling && history.figures == TRIALS;
  }
}
