package dev.warpjar.megakernel;

import dev.warpjar.megakernel.Experience.Estimate;
import dev.warpjar.megakernel.Layering.Placement;
import java.util.List;
import java.util.Locale;

/** How one run of a megakernel goes, and why. */
public final class Plan {
  final Iteration iteration;
  final Layering layering;
  final Placement placement;
  final Experience experience;
  final Estimate choice;

  private final Planner planner;
  private final long budget;
  private final List<Estimate> estimates;

  Plan(
      Planner planner,
      Iteration iteration,
      Layering layering,
      Placement placement,
      long budget,
      Experience experience,
      List<Estimate> estimates) {
    this.planner = planner;
    this.iteration = iteration;
    this.layering = layering;
    this.placement = placement;
    this.budget = budget;
    this.experience = experience;
    this.estimates = estimates;
    this.choice = Experience.choose(estimates);
  }

  /** Returns the way in which the rounds run. */
  public Strategy strategy() {
    return choice.candidate().strategy();
  }

  /** Returns the number of blocks that every phase runs on. */
  public int blocks() {
    return choice.candidate().blocks();
  }

  /** Returns the phases' names, layer by layer. The fused kernel has a barrier after each layer. */
  public List<List<String>> layers() {
    return layering.names();
  }

  /** Returns the memory that the scratch buffers take together. */
  public long scratchBytes() {
    return placement.totalBytes();
  }

  /** Says what was chosen, over what, and why. The text is for people, and may change. */
  public String explain() {
    StringBuilder text = new StringBuilder(this + "\n");
    text.append("Why: ").append(reason()).append('\n');
    text.append("Layers: ").append(layers());
    if (layering.count() > planner.fewestLayers()) {
      text.append(", which would be ").append(planner.fewestLayers()).append(" with more memory");
    }
    if (!planner.graph.buffers.isEmpty()) {
      text.append("\nScratch: ").append(scratchBytes()).append(" bytes of ").append(budget);
    }
    text.append("\nPredicted for ").append(choice.rounds()).append(" rounds:\n");
    estimates.forEach(estimate -> text.append(row(estimate)));
    for (Strategy other : Strategy.values()) {
      Candidate.obstacle(other, planner.graph, planner.capacity, iteration)
          .ifPresent(why -> text.append("  ").append(other).append(" cannot run: " + why + "\n"));
    }
    return text.toString();
  }

  private String reason() {
    if (iteration.strategy != null) {
      return "the caller forced the strategy";
    } else if (estimates.size() == 1) {
      return "nothing else can run here";
    } else if (!choice.equals(Experience.quickest(estimates))) {
      return "it is predicted close to the quickest, so this run tries it";
    }
    return choice.measured() ? "earlier runs show it to be quickest" : "it is predicted quickest";
  }

  private String row(Estimate estimate) {
    return String.format(
        Locale.ROOT,
        "%s %-9s %5d blocks %12.1f us, %9.2f a round, %s\n",
        estimate.equals(choice) ? "*" : " ",
        estimate.candidate().strategy(),
        estimate.candidate().blocks(),
        estimate.micros(),
        estimate.roundMicros(),
        estimate.measured() ? "measured" : "modelled");
  }

  @Override
  public String toString() {
    return planner.graph.name
        + (" over " + iteration.items + " items on " + planner.capacity.caps().name())
        + (": " + strategy() + ", grid " + blocks() + ", block " + planner.capacity.threads());
  }
}
