package dev.warpjar.megakernel;

import static dev.warpjar.megakernel.PhaseGraph.has;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The layer of each phase. A layer's phases run together, and a barrier follows each layer. */
final class Layering {
  private final PhaseGraph graph;
  private final int[] layerOf;
  private final int count;

  // A buffer lives from the first layer that uses it to the last. The condition follows all layers.
  private final int[] born;
  private final int[] dies;

  /** Where each buffer lies in one allocation. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and made on every use.
  record Placement(long[] offsets, long[] bytes, long totalBytes) {}

  /** Takes numbers that order the phases, and closes the gaps between them. */
  private Layering(PhaseGraph graph, int[] ranks) {
    int[] distinct = IntStream.of(ranks).distinct().sorted().toArray();
    this.graph = graph;
    this.layerOf = IntStream.of(ranks).map(rank -> Arrays.binarySearch(distinct, rank)).toArray();
    this.count = distinct.length;
    this.born = new int[graph.buffers.size()];
    this.dies = new int[born.length];
    for (int buffer = 0; buffer < born.length; buffer++) {
      born[buffer] = count;
      dies[buffer] = has(graph.usedByCondition, buffer) ? count : 0;
      for (int phase = 0; phase < layerOf.length; phase++) {
        if (has(graph.phases.get(phase).uses(), buffer)) {
          born[buffer] = Math.min(born[buffer], layerOf[phase]);
          dies[buffer] = Math.max(dies[buffer], layerOf[phase]);
        }
      }
    }
  }

  /** Puts each phase as early as its dependencies allow, which gives the fewest barriers. */
  static Layering widest(PhaseGraph graph) {
    int[] layers = new int[graph.phases.size()];
    for (int phase : new LeanestOrder(graph, new long[graph.buffers.size()]).phases()) {
      layers[phase] = earliest(graph, layers, phase);
    }
    return new Layering(graph, layers);
  }

  /**
   * Starts from one phase a layer, in the order that needs the least memory, and moves each as far
   * forward as the budget allows. The result exceeds the budget only if that start does.
   */
  static Layering within(PhaseGraph graph, long[] bufferBytes, long budget) {
    int[] order = new LeanestOrder(graph, bufferBytes).phases();
    int[] layers = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      layers[order[i]] = i;
    }
    for (int phase : order) {
      int alone = layers[phase];
      layers[phase] = earliest(graph, layers, phase);
      while (layers[phase] < alone
          && new Layering(graph, layers).place(bufferBytes).totalBytes() > budget) {
        layers[phase]++;
      }
    }
    return new Layering(graph, layers);
  }

  private static int earliest(PhaseGraph graph, int[] layers, int phase) {
    int after = graph.phases.get(phase).after();
    return IntStream.range(0, layers.length)
        .filter(other -> has(after, other))
        .map(other -> layers[other] + 1)
        .max()
        .orElse(0);
  }

  /** Gives each buffer the lowest offset that is free for all its life, the largest first. */
  Placement place(long[] bytes) {
    long[] offsets = new long[bytes.length];
    long total = 0;
    int placed = 0;
    for (int left = bytes.length; left > 0; left--) {
      int next = -1;
      for (int buffer = 0; buffer < bytes.length; buffer++) {
        if (!has(placed, buffer) && (next < 0 || bytes[buffer] > bytes[next])) {
          next = buffer;
        }
      }
      offsets[next] = firstGap(next, placed, offsets, bytes);
      total = Math.max(total, offsets[next] + bytes[next]);
      placed |= 1 << next;
    }
    return new Placement(offsets, bytes, total);
  }

  private long firstGap(int buffer, int placed, long[] offsets, long[] bytes) {
    long at = 0;
    for (boolean moved = true; moved; ) {
      moved = false;
      for (int other = 0; other < bytes.length; other++) {
        boolean together = born[other] <= dies[buffer] && born[buffer] <= dies[other];
        long end = offsets[other] + bytes[other];
        if (has(placed, other) && together && at < end && offsets[other] < at + bytes[buffer]) {
          at = end;
          moved = true;
        }
      }
    }
    return at;
  }

  int count() {
    return count;
  }

  int layerOf(int phase) {
    return layerOf[phase];
  }

  /** Returns the phases layer by layer, each layer's as they were declared. */
  int[] order() {
    int[] order = new int[layerOf.length];
    for (int layer = 0, at = 0; layer < count; layer++) {
      for (int phase = 0; phase < layerOf.length; phase++) {
        if (layerOf[phase] == layer) {
          order[at++] = phase;
        }
      }
    }
    return order;
  }

  List<List<String>> names() {
    List<List<String>> layers = new ArrayList<>();
    for (int phase : order()) {
      if (layerOf[phase] == layers.size()) {
        layers.add(new ArrayList<>());
      }
      layers.getLast().add(graph.phases.get(phase).name());
    }
    return layers.stream().map(List::copyOf).toList();
  }
}
