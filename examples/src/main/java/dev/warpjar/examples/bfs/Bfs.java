package dev.warpjar.examples.bfs;

import dev.warpjar.Device;
import dev.warpjar.examples.output.Results;
import dev.warpjar.megakernel.Outcome;
import dev.warpjar.megakernel.Strategy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints {@code vertex distance} for each vertex that a source reaches, in the order of ids. */
@Command(name = "bfs", description = "Print each reached vertex and its distance from a source.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Bfs implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "EDGES",
      description = "An undirected edge list, two ids a line. It may end in .gz.")
  Path edges;

  @Parameters(index = "1", paramLabel = "SOURCE", description = "The id to start from.")
  long sourceId;

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description = "One of ${COMPLETION-CANDIDATES}. Default: the planner's choice.")
  @Nullable Strategy strategy;

  @Option(names = "--explain", description = "Describe the plan on standard error.")
  boolean explain;

  @Override
  public Integer call() throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    Graph graph = new Graph(EdgeList.read(edges, err::println));
    int source = source(graph);
    try (Device gpu = Device.open();
        DeviceSearch search = new DeviceSearch(gpu, graph)) {
      List<Outcome> legs =
          search.run(source, any -> strategy == null ? any : any.withStrategy(strategy));
      if (explain) {
        legs.forEach(leg -> err.println(leg.explain()));
        err.println("Dense rounds: " + search.denseRounds());
      }
      print(graph, search.distances());
    } catch (UnsupportedOperationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    return 0;
  }

  private int source(Graph graph) throws IOException {
    if (graph.size() == 0) {
      throw new IOException(edges + " has no edges. Give a file with two ids on each line.");
    }
    int source = graph.vertex(sourceId);
    if (source < 0) {
      throw new IllegalArgumentException(
          "No edge of %s has the vertex %d. Choose one that it has, such as %d."
              .formatted(edges, sourceId, graph.ids[0]));
    }
    return source;
  }

  private void print(Graph graph, int[] distances) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    for (int vertex = 0; vertex < distances.length; vertex++) {
      if (distances[vertex] >= 0) {
        out.print(graph.ids[vertex] + " " + distances[vertex] + "\n");
      }
    }
    Results.flush(out);
  }
}
