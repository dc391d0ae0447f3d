package dev.warpjar.megakernel;

import java.time.Duration;
import java.util.Locale;

/** How a run of a megakernel ended. */
public final class Outcome {
  private final Plan plan;
  private final int rounds;
  private final boolean conditionMet;
  private final long nanos;

  Outcome(Plan plan, int rounds, boolean conditionMet, long nanos) {
    this.plan = plan;
    this.rounds = rounds;
    this.conditionMet = conditionMet;
    this.nanos = nanos;
  }

  /** Returns the number of rounds that ran. */
  public int rounds() {
    return rounds;
  }

  /** Tells whether the device's condition stopped the run. Otherwise the round limit did. */
  public boolean conditionMet() {
    return conditionMet;
  }

  /** Returns the time that the run took, without the wait for its stream's earlier work. */
  public Duration elapsed() {
    return Duration.ofNanos(nanos);
  }

  /** Returns the plan that ran. */
  public Plan plan() {
    return plan;
  }

  /** Returns {@link Plan#explain}, and a line on how the run went. */
  public String explain() {
    return plan.explain() + this + "\n";
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "Ran %d %s in %.1f us, until %s",
        rounds,
        rounds == 1 ? "round" : "rounds",
        nanos / 1e3,
        conditionMet ? "the condition held" : "the round limit");
  }
}
