package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Computation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program's steps, by position. Unguarded computations and shared loads in a row form a
 * <i>stretch</i>, which a warp runs without looking at masks or at its other lanes in between.
 */
public final class Code {
  public final Step[] steps;
  public final @Nullable Computation[] computations;
  public final @Nullable SharedLoad[] sharedLoads;

  /** Where the stretch ends that each step is in. For a step in none, this is its own position. */
  public final int[] stretchEnds;

  /**
   * For a shared load, the last one before it with the same address register, or -1 if a stretch
   * has written that register since. It tells nothing where the two are in different stretches.
   */
  public final int[] sameAddressesAs;

  public Code(List<Step> steps, int slotCount) {
    this.steps = steps.toArray(Step[]::new);
    computations = new Computation[steps.size()];
    sharedLoads = new SharedLoad[steps.size()];
    stretchEnds = new int[steps.size()];
    sameAddressesAs = new int[steps.size()];
    int[] lastLoads = new int[slotCount];
    Arrays.fill(lastLoads, -1);
    for (int at = 0; at < steps.size(); at++) {
      Step step = steps.get(at);
      if (step.guard() == Step.UNGUARDED && step.operation() instanceof Computation computation) {
        computations[at] = computation;
        lastLoads[computation.destination] = -1;
      } else if (step.guard() == Step.UNGUARDED && step.operation() instanceof SharedLoad load) {
        sharedLoads[at] = load;
        sameAddressesAs[at] = lastLoads[load.slot];
        lastLoads[load.slot] = at;
        for (int destination : load.destinations) {
          lastLoads[destination] = -1;
        }
      }
    }
    for (int at = steps.size() - 1, end = steps.size(); at >= 0; at--) {
      end = computations[at] == null && sharedLoads[at] == null ? at : end;
      stretchEnds[at] = end;
    }
  }
}
