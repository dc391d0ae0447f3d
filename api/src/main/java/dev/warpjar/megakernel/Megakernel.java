package dev.warpjar.megakernel;

import dev.warpjar.BindingV1;
import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.MemoryPool;
import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * The phases of one {@code WARPJAR_MEGAKERNEL}, usable while their area is loaded. Generated
 * classes return these. Several threads may run the same one at once.
 *
 * @param <S> the state's type in Java
 */
public final class Megakernel<S> {
  private final KernelSet kernels;
  private final Planner planner;
  private final LoopCondition loopCondition;
  private final BiConsumer<BindingV1.Writer, S> stateWriter;

  Megakernel(PhaseGraph graph, KernelSet kernels, BiConsumer<BindingV1.Writer, S> stateWriter) {
    this.kernels = kernels;
    this.planner =
        new Planner(graph, kernels.capacity, kernels.moduleHash, kernels.device.tuner()::recall);
    this.loopCondition = new LoopCondition(kernels.device);
    this.stateWriter = stateWriter;
  }

  /**
   * Returns the plan that a run would follow now. Nothing runs.
   *
   * @throws UnsupportedOperationException if a forced strategy cannot run on this device
   * @throws DeviceOutOfMemoryException if the scratch buffers fit in no order of the phases
   */
  public Plan plan(Iteration iteration) {
    return planner.plan(iteration, planner.graph.buffers.isEmpty() ? Long.MAX_VALUE : freeBytes());
  }

  private long freeBytes() {
    Device device = kernels.device;
    MemoryPool pool = device.pool();
    long used = pool.usedBytes();
    long free = device.freeMemoryBytes() + pool.reservedBytes() - used;
    return Math.max(0, Math.min(free, pool.budgetBytes() - used) - Launches.CONTROL_BYTES);
  }

  /**
   * Runs rounds until the condition holds or the limit is reached, behind the stream's earlier
   * work, and waits for them. The time that they take informs later plans.
   *
   * @throws UnsupportedOperationException if a forced strategy cannot run on this device
   * @throws DeviceOutOfMemoryException if the scratch buffers fit in no order of the phases
   * @throws IllegalArgumentException if the stream or an array in the state is another device's
   * @throws IllegalStateException while this thread records a graph on the stream
   * @throws dev.warpjar.model.WaitInterruptedException if the thread is interrupted. The rounds
   *     that are queued still run, and no more follow
   */
  public Outcome run(Iteration iteration, S state) {
    Objects.requireNonNull(state, "state");
    DeviceStream stream =
        iteration.stream != null ? iteration.stream : kernels.device.defaultStream();
    stream.synchronize(); // Earlier work would count in this run's time.
    Plan plan = plan(iteration);
    if (iteration.roundLimit == 0) {
      return new Outcome(plan, 0, false, 0);
    }
    if (plan.strategy() == Strategy.GRAPH && planner.graph.hasCondition()) {
      loopCondition.load();
    }
    long start = System.nanoTime();
    try (Launches launches =
        new Launches(kernels, plan, stream, out -> stateWriter.accept(out, state))) {
      Rounds.Status end = new Rounds(plan, launches, loopCondition).run(planner.graph);
      long nanos = System.nanoTime() - start;
      if (plan.experience.learn(plan.choice, end.rounds(), nanos / 1e3)) {
        kernels.device.tuner().remember(plan.experience.subject, plan.experience.summary());
      }
      return new Outcome(plan, end.rounds(), end.stopped(), nanos);
    }
  }

  @Override
  public String toString() {
    return "megakernel " + planner.graph.name;
  }
}
