package dev.warpjar.megakernel;

import static dev.warpjar.megakernel.PhaseGraph.has;

import java.util.HashMap;
import java.util.Map;

/**
 * Finds the order of the phases, one at a time, whose live buffers peak lowest. A phase that needs
 * no new buffer can only help, so it is taken at once, and the search branches on buffers alone.
 */
final class LeanestOrder {
  private final PhaseGraph graph;
  private final long[] bufferBytes;
  private final int count;
  private final Map<Integer, Step> bestAfter = new HashMap<>();

  /** The next phase, and the peak from there on. */
  private record Step(int phase, long peak) {}

  LeanestOrder(PhaseGraph graph, long[] bufferBytes) {
    this.graph = graph;
    this.bufferBytes = bufferBytes;
    this.count = graph.phases.size();
  }

  int[] phases() {
    int[] order = new int[count];
    for (int i = 0, done = 0; i < count; i++) {
      order[i] = best(done).phase();
      done |= 1 << order[i];
    }
    return order;
  }

  private Step best(int done) {
    Step best = bestAfter.get(done);
    if (best == null) {
      best = search(done);
      bestAfter.put(done, best);
    }
    return best;
  }

  private Step search(int done) {
    int live = usedBy(done) & (usedBy(~done) | graph.usedByCondition);
    for (int phase = 0; phase < count; phase++) {
      if (isReady(phase, done) && bytes(graph.phases.get(phase).uses() & ~live) == 0) {
        return take(phase, done, live);
      }
    }
    Step best = null;
    for (int phase = 0; phase < count; phase++) {
      if (isReady(phase, done)) {
        Step step = take(phase, done, live);
        best = best == null || step.peak() < best.peak() ? step : best;
      }
    }
    if (best == null) {
      throw new IllegalArgumentException(
          "The phases of " + graph.name + " wait for each other in a cycle. Remove one after().");
    }
    return best;
  }

  private Step take(int phase, int done, int live) {
    int then = done | 1 << phase;
    long later = Integer.bitCount(then) == count ? 0 : best(then).peak();
    return new Step(phase, Math.max(later, bytes(live | graph.phases.get(phase).uses())));
  }

  private boolean isReady(int phase, int done) {
    return !has(done, phase) && (graph.phases.get(phase).after() & ~done) == 0;
  }

  private int usedBy(int phases) {
    int buffers = 0;
    for (int phase = 0; phase < count; phase++) {
      buffers |= has(phases, phase) ? graph.phases.get(phase).uses() : 0;
    }
    return buffers;
  }

  private long bytes(int buffers) {
    long sum = 0;
    for (int buffer = 0; buffer < bufferBytes.length; buffer++) {
      sum += has(buffers, buffer) ? bufferBytes[buffer] : 0;
    }
    return sum;
  }
}
