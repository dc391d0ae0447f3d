package dev.warpjar.tck.bench;

import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;

import dev.warpjar.Launch;
import dev.warpjar.model.Dim3;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DependentLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.tck.kernels.Loops;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ways to launch a kernel. The rules for arguments, shape and order hold for each. */
public enum Launcher implements Way {
  PLAIN("launch", ""),
  COOPERATIVE("launchCooperative", ""),
  CLUSTERS("launchInClusters", ""),
  COOPERATIVE_CLUSTERS("launchInClusters", "cooperative"),
  DEPENDENT("launchDependent", ""),
  GRAPH("launch launchGraph", "captured"),
  DEPENDENT_GRAPH("launchDependent launchGraph", "captured"),
  COOPERATIVE_GRAPH("launchCooperative launchGraph", "captured"),
  CLUSTERS_GRAPH("launchInClusters launchGraph", "captured"),
  UPDATED_GRAPH("launch tryUpdate launchGraph", "captured as an update"),
  LOOP("launch beginLoopCapture launchGraph", "captured in a loop"),
  BRANCH("launch fork join launchGraph", "captured on a branch");

  private final String calls;
  private final String how;

  Launcher(String calls, String how) {
    this.calls = calls;
    this.how = how;
  }

  /** Runs a test for each way that the backend has, each on a bench of its own. */
  public static void each(DriverBench bench, BiConsumer<DriverBench, Launcher> test) {
    each(bench, _ -> true, test);
  }

  /** As {@link #each(DriverBench, BiConsumer)}, for some of the ways. */
  public static void each(
      DriverBench bench, Predicate<Launcher> chosen, BiConsumer<DriverBench, Launcher> test) {
    bench.afresh(offered(bench).stream().filter(chosen).toList(), test);
  }

  static List<Launcher> offered(DriverBench bench) {
    return Stream.of(values()).filter(way -> way.isOffered(bench)).toList();
  }

  public boolean isOffered(DriverBench bench) {
    return switch (this) {
      case PLAIN -> true;
      case COOPERATIVE -> bench.has(CooperativeLauncher.class, DeviceAttribute.COOPERATIVE_LAUNCH);
      case CLUSTERS -> bench.has(ClusterLauncher.class, DeviceAttribute.CLUSTER_LAUNCH);
      case COOPERATIVE_CLUSTERS -> CLUSTERS.isOffered(bench) && COOPERATIVE.isOffered(bench);
      case DEPENDENT -> bench.has(DependentLauncher.class, DeviceAttribute.CLUSTER_LAUNCH);
      case DEPENDENT_GRAPH -> DEPENDENT.isOffered(bench) && GRAPH.isOffered(bench);
      case GRAPH, UPDATED_GRAPH -> bench.has(Graphs.class);
      case COOPERATIVE_GRAPH -> COOPERATIVE.isOffered(bench) && GRAPH.isOffered(bench);
      case CLUSTERS_GRAPH -> CLUSTERS.isOffered(bench) && GRAPH.isOffered(bench);
      case LOOP -> bench.has(Graphs.class) && bench.has(GraphLoops.class);
      case BRANCH -> bench.has(Graphs.class) && bench.has(GraphBranches.class);
    };
  }

  /** Tells whether all blocks must be resident at once. */
  public boolean isCooperative() {
    return this == COOPERATIVE || this == COOPERATIVE_CLUSTERS || this == COOPERATIVE_GRAPH;
  }

  /** Tells whether the launch goes through no graph, so that the call itself reports a refusal. */
  public boolean isDirect() {
    return this == PLAIN
        || this == DEPENDENT
        || this == CLUSTERS
        || this == COOPERATIVE
        || this == COOPERATIVE_CLUSTERS;
  }

  /** Launches on the bench's own stream, and waits. */
  public void run(RawKernel kernel, Launch shape, Object... arguments) {
    DriverBench bench = kernel.bench();
    prepare(kernel, kernel.prepare(shape, arguments)).accept(bench.stream);
    bench.await(bench.stream);
  }

  /** Builds the graph, if this way has one, and returns what queues the launch on a stream. */
  public LongConsumer prepare(RawKernel kernel, RawLaunch launch) {
    DriverBench bench = kernel.bench();
    LongConsumer call =
        stream -> {
          call(kernel, launch, stream);
          launch.returned();
        };
    return switch (this) {
      case PLAIN, COOPERATIVE, CLUSTERS, COOPERATIVE_CLUSTERS -> call;
      case GRAPH, COOPERATIVE_GRAPH, CLUSTERS_GRAPH -> captured(bench, call);
      case DEPENDENT -> behindNothing(bench, call);
      case DEPENDENT_GRAPH -> captured(bench, behindNothing(bench, call));
      case UPDATED_GRAPH -> asUpdate(kernel, call);
      case LOOP -> inLoop(bench, call);
      case BRANCH -> onBranch(bench, call);
    };
  }

  private void call(RawKernel kernel, RawLaunch launch, long stream) {
    DriverBench bench = kernel.bench();
    long function = kernel.handle();
    switch (this) {
      case COOPERATIVE, COOPERATIVE_GRAPH ->
          bench
              .feature(CooperativeLauncher.class)
              .launchCooperative(bench.context, stream, function, launch);
      case CLUSTERS, COOPERATIVE_CLUSTERS, CLUSTERS_GRAPH ->
          bench
              .feature(ClusterLauncher.class)
              .launchInClusters(
                  bench.context, stream, function, launch, Dim3.of(1), isCooperative());
      case DEPENDENT, DEPENDENT_GRAPH ->
          bench
              .feature(DependentLauncher.class)
              .launchDependent(bench.context, stream, function, launch, Dim3.of(0));
      default -> bench.driver.launch(bench.context, stream, function, launch);
    }
  }

  /** Most kernels do not wait for the one ahead, so they may overlap only one that does nothing. */
  private static LongConsumer behindNothing(DriverBench bench, LongConsumer launch) {
    RawKernel append = bench.probe("append");
    return stream -> {
      append.launch(stream, ONE_THREAD, 0, 0L, 0);
      launch.accept(stream);
    };
  }

  public static LongConsumer captured(DriverBench bench, LongConsumer work) {
    RawGraphs graphs = RawGraphs.aside(bench);
    return graphs.replay(graphs.capture(() -> work.accept(graphs.stream())));
  }

  /** Updates a launch of one thread whose arguments are zeros. */
  private static LongConsumer asUpdate(RawKernel kernel, LongConsumer launch) {
    DriverBench bench = kernel.bench();
    RawGraphs graphs = RawGraphs.aside(bench);
    Object[] zeros =
        kernel.signature().parameters().stream()
            .map(each -> MemorySegment.ofArray(new byte[each.sizeBytes()]))
            .toArray();
    long executable =
        graphs.instantiate(graphs.capture(() -> kernel.launch(graphs.stream(), ONE_THREAD, zeros)));
    long graph = graphs.capture(() -> launch.accept(graphs.stream()));
    return graphs.graphs().tryUpdate(bench.context, executable, graph)
        ? stream -> graphs.launch(stream, executable)
        : graphs.replay(graph);
  }

  private static LongConsumer inLoop(DriverBench bench, LongConsumer launch) {
    RawGraphs graphs = RawGraphs.aside(bench);
    RawKernel stop = bench.module(Loops.AREA).kernel("stop");
    return graphs.replay(
        graphs.captureLoop(
            condition -> {
              launch.accept(graphs.stream());
              stop.launch(graphs.stream(), ONE_THREAD, condition);
            }));
  }

  private static LongConsumer onBranch(DriverBench bench, LongConsumer launch) {
    GraphBranches branches = bench.feature(GraphBranches.class);
    long branch = bench.newStream();
    return captured(
        bench,
        stream -> {
          branches.fork(bench.context, stream, branch);
          launch.accept(branch);
          branches.join(bench.context, stream, branch);
        });
  }

  @Override
  public List<String> calls() {
    return List.of(calls.split(" "));
  }

  @Override
  public String how() {
    return how;
  }
}
