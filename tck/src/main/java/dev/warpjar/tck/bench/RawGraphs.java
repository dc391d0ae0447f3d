package dev.warpjar.tck.bench;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** The driver's graphs, with the stream that captures them. The bench destroys what is made. */
public record RawGraphs(DriverBench bench, Graphs graphs, long stream) {
  /** Captures on the bench's own stream, or skips the rule. */
  public static RawGraphs of(DriverBench bench) {
    Graphs graphs = bench.feature(Graphs.class);
    RawKernel _ = bench.probe("append");
    return new RawGraphs(bench, graphs, bench.stream);
  }

  /** Captures on a stream of its own, so that the bench's may be held meanwhile. */
  static RawGraphs aside(DriverBench bench) {
    return new RawGraphs(bench, bench.feature(Graphs.class), bench.captureStream());
  }

  /** Returns a graph of what is queued on {@link #stream}. */
  public long capture(Runnable calls) {
    graphs.beginCapture(bench.context, stream);
    calls.run();
    return end();
  }

  public long end() {
    long graph = graphs.endCapture(bench.context, stream);
    assertNotEquals(0, graph, "the handle that endCapture gave");
    bench.atEnd(() -> graphs.destroyGraph(bench.context, graph));
    return graph;
  }

  /** Returns a loop whose body is what is queued on {@link #stream}, given its condition. */
  public long captureLoop(LongConsumer body) {
    GraphLoops loops = bench.feature(GraphLoops.class);
    GraphLoops.Loop loop = loops.beginLoopCapture(bench.context, stream);
    bench.atEnd(() -> graphs.destroyGraph(bench.context, loop.graph()));
    body.accept(loop.condition());
    loops.endLoopCapture(bench.context, stream);
    return loop.graph();
  }

  /** Returns a graph that appends these digits to a value. */
  public long appending(long value, int... digits) {
    return capture(() -> IntStream.of(digits).forEach(digit -> bench.append(stream, value, digit)));
  }

  public long instantiate(long graph) {
    long executable = graphs.instantiate(bench.context, graph);
    bench.atEnd(() -> graphs.destroyExecutable(bench.context, executable));
    return executable;
  }

  public void launch(long onStream, long executable) {
    graphs.launchGraph(bench.context, onStream, executable);
  }

  /** Instantiates a graph, and returns what launches it on a stream. */
  LongConsumer replay(long graph) {
    long executable = instantiate(graph);
    return onStream -> launch(onStream, executable);
  }
}
