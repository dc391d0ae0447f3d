package dev.warpjar.megakernel;

import dev.warpjar.megakernel.Experience.Estimate;
import dev.warpjar.megakernel.Layering.Placement;
import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans one megakernel on one card. It makes no call to a device. */
final class Planner {
  final PhaseGraph graph;
  final Capacity capacity;

  private final String moduleHash;
  private final Function<String, Optional<String>> stored;
  private final CudaMegakernelDeviceKey deviceKey;
  private final Layering widest;
  private volatile @Nullable Last last;

  /** A plan, and all that it was made from. */
  private record Last(Plan plan, long freeBytes, PlanKey key, CachedPlan cached, long knowledge) {
    boolean serves(Iteration iteration, long free) {
      return free == freeBytes
          && iteration.isPlannedLike(plan.iteration)
          && plan.experience.knowledge() == knowledge
          && iteration.cache.tryHit(key, cached);
    }
  }

  Planner(
      PhaseGraph graph,
      Capacity capacity,
      String moduleHash,
      Function<String, Optional<String>> stored) {
    this.stored = stored;
    this.graph = graph;
    this.capacity = capacity;
    this.moduleHash = moduleHash;
    this.deviceKey = CudaMegakernelDeviceKey.from(capacity.caps());
    this.widest = Layering.widest(graph);
  }

  /** Plans a run for which the card has this much memory left. */
  Plan plan(Iteration iteration, long freeBytes) {
    Last kept = last;
    if (kept == null || !kept.serves(iteration, freeBytes)) {
      kept = planAnew(iteration, freeBytes);
      last = kept;
    }
    return kept.plan();
  }

  private Last planAnew(Iteration iteration, long freeBytes) {
    List<Candidate> candidates = Candidate.all(graph, capacity, iteration);
    if (candidates.isEmpty()) {
      throw refusal(Objects.requireNonNull(iteration.strategy), iteration);
    }
    long budget = Math.min(iteration.scratchBudget, freeBytes);
    long[] bytes = graph.bufferBytes(iteration.items, capacity.mostBlocks(iteration));
    Placement roomy = widest.place(bytes);
    PlanKey key =
        new PlanKey(
            deviceKey,
            moduleHash,
            graph,
            PlanKey.sizeBucket(iteration.items),
            PlanKey.densityBucket(iteration.density),
            PlanKey.pressureBucket(roomy.totalBytes(), budget));
    boolean ample = key.pressureBucket() == 0;
    CachedPlan cached =
        iteration.cache.find(
            key, () -> new CachedPlan(ample ? widest : fit(bytes, budget, iteration)));

    Layering layering = cached.layering;
    Placement placement = ample ? roomy : layering.place(bytes);
    if (placement.totalBytes() > budget) {
      // The cached one was made for a smaller size, or a larger budget, of the same buckets.
      layering = fit(bytes, budget, iteration);
      placement = layering.place(bytes);
    }
    Experience experience = cached.experienceOf(capacity.caps().uuid(), () -> recall(key));
    long knowledge = experience.knowledge();
    List<Estimate> estimates = new ArrayList<>(candidates.size());
    for (Candidate candidate : candidates) {
      Cost cost = Cost.of(candidate, graph, layering.count(), capacity, iteration);
      estimates.add(
          experience.estimate(candidate, cost, iteration.roundLimit, graph.hasCondition()));
    }
    Plan plan = new Plan(this, iteration, layering, placement, budget, experience, estimates);
    return new Last(plan, freeBytes, key, cached, knowledge);
  }

  private Experience recall(PlanKey key) {
    Experience experience =
        new Experience(
            "megakernel %s of %s, in buckets %s, %s and %s"
                .formatted(
                    graph.name,
                    moduleHash,
                    key.sizeBucket(),
                    key.densityBucket(),
                    key.pressureBucket()));
    stored.apply(experience.subject).ifPresent(experience::recall);
    return experience;
  }

  int fewestLayers() {
    return widest.count();
  }

  private Layering fit(long[] bytes, long budget, Iteration iteration) {
    Layering layering = Layering.within(graph, bytes, budget);
    long need = layering.place(bytes).totalBytes();
    if (need <= budget) {
      return layering;
    }
    String buffers =
        IntStream.range(0, bytes.length)
            .mapToObj(i -> graph.buffers.get(i).name() + " " + bytes[i])
            .collect(Collectors.joining(", "));
    boolean callersLimit = budget == iteration.scratchBudget;
    throw new DeviceOutOfMemoryException(
        "Megakernel %s needs %d bytes of scratch for %d items even one phase at a time (%s), but %s."
                .formatted(
                    graph.name,
                    need,
                    iteration.items,
                    buffers,
                    callersLimit
                        ? "its budget is " + budget
                        : "the device and its pool have " + budget + " left")
            + (callersLimit ? " Raise the budget" : " Close other arrays")
            + ", or run fewer items at once.");
  }

  private UnsupportedOperationException refusal(Strategy forced, Iteration iteration) {
    return new UnsupportedOperationException(
        "Megakernel %s cannot run as %s on %s: %s. Leave the strategy to the planner."
            .formatted(
                graph.name,
                forced,
                capacity.caps().name(),
                Candidate.obstacle(forced, graph, capacity, iteration).orElseThrow()));
  }
}
