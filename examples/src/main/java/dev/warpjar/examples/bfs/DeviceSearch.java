package dev.warpjar.examples.bfs;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.examples.kernels.Traversal;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A graph on a device, to be searched any number of times. */
public final class DeviceSearch implements AutoCloseable {
  /** The kernel's threads for each vertex of a sparse frontier. */
  private static final int LANES = 8;

  // In rounds. A map's frontier grows about as its distance does.
  private static final int FIRST_LEG = 32;
  private static final int LONGEST_LEG = 8192;
  private static final int GROWTH = 4;

  private final Traversal kernels;
  private final int vertices;
  private final DeviceArray.OfInt offsets;
  private final DeviceArray.OfInt neighbours;
  private final DeviceArray.OfInt distances;
  private final DeviceArray.OfInt queue;
  private final DeviceArray.Of<Traversal.Frontier> frontier;

  /** Uploads the graph. */
  public DeviceSearch(Device gpu, Graph graph) {
    kernels = Traversal.load(gpu);
    vertices = graph.size();
    offsets = gpu.upload(graph.offsets);
    neighbours = gpu.upload(graph.neighbours);
    distances = gpu.allocateInts(vertices);
    queue = gpu.allocateInts(2L * vertices);
    frontier = gpu.allocate(Traversal.Frontier.TYPE, 1);
  }

  /**
   * Searches from a vertex, and returns the outcome of each leg. Most graphs end within the first.
   * A deep one has a thin frontier, so each later leg is planned for the density that it finds.
   */
  public List<Outcome> run(int source, UnaryOperator<Iteration> wishes) {
    distances.fill(-1);
    frontier.asInts().fill(0);
    int edges = (int) neighbours.length();
    var state =
        new Traversal.Search(
            vertices, edges, source, offsets, neighbours, distances, queue, frontier);
    List<Outcome> legs = new ArrayList<>();
    double density = 1;
    for (int rounds = FIRST_LEG; ; rounds = Math.min(GROWTH * rounds, LONGEST_LEG)) {
      Iteration iteration = Iteration.over(vertices, rounds).withDensity(density);
      legs.add(kernels.search(wishes.apply(iteration), state));
      if (legs.getLast().conditionMet()) {
        return legs;
      }
      Traversal.Frontier now = frontier.get(0);
      density = Math.min(1, (double) (now.end() - now.begin()) * LANES * GROWTH / vertices);
    }
  }

  /** Returns the last search's distances, with -1 for an unreached vertex. */
  public int[] distances() {
    return distances.toArray();
  }

  /** Returns how many of the last search's rounds had a dense frontier. */
  public int denseRounds() {
    return frontier.get(0).denseRounds();
  }

  @Override
  public void close() {
    List.of(offsets, neighbours, distances, queue, frontier).forEach(DeviceArray::close);
  }
}
