package dev.warpjar.runtime.graph;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A graph with events around its nodes, which is launched in the original's place during a profile.
 */
final class TimedCopy extends TrackedResource {
  private final Graphs graphs;
  private final List<Timing.Part> parts;
  private long executable;

  /** Its events hold one replay's times, so that must be collected before the next. */
  volatile @Nullable Timing last;

  private TimedCopy(Streams streams, Graphs graphs, List<Timing.Part> parts) {
    super(streams);
    this.graphs = graphs;
    this.parts = parts;
  }

  /** Returns null for a graph that the driver cannot copy, as when a library allocates in it. */
  static @Nullable TimedCopy of(
      Streams streams, Graphs graphs, long graph, Map<String, String> labels) {
    Context context = streams.context;
    GraphTiming.Timed timed;
    try {
      timed =
          context.driver.feature(GraphTiming.class).orElseThrow().withEvents(context.handle, graph);
    } catch (DriverException e) {
      if (e.code() == DriverCodes.NOT_SUPPORTED || e.code() == DriverCodes.INVALID_VALUE) {
        return null;
      }
      throw e;
    }
    try {
      List<Timing.Part> parts =
          timed.nodes().stream()
              .map(node -> new Timing.Part(nameOf(node, labels), node.start(), node.end()))
              .toList();
      TimedCopy copy = context.resources.add(new TimedCopy(streams, graphs, parts));
      copy.executable = LongCalls.get(() -> graphs.instantiate(context.handle, timed.graph()));
      return copy;
    } finally {
      graphs.destroyGraph(context.handle, timed.graph());
    }
  }

  private static String nameOf(GraphTiming.Node node, Map<String, String> labels) {
    return switch (node.kind()) {
      case KERNEL -> labels.getOrDefault(node.name(), CppNames.of(node.name()));
      case COPY -> "(copy in a graph)";
      case FILL -> Timing.FILL;
      case OTHER -> "(other work in a graph)";
    };
  }

  boolean isFree() {
    Timing previous = last;
    return previous == null || previous.tryCollect();
  }

  void launch(WorkQueue queue, Timing timing) {
    markUse(queue);
    graphs.launchGraph(context.handle, queue.target(), executable);
    timing.endAs(parts);
    last = timing;
  }

  @Override
  protected void destroy() {
    context.quietly(this::isFree);
    if (executable != 0) {
      context.quietly(() -> graphs.destroyExecutable(context.handle, executable));
    }
    for (Timing.Part part : parts) {
      context.quietly(() -> context.driver.destroyEvent(context.handle, part.start()));
      context.quietly(() -> context.driver.destroyEvent(context.handle, part.end()));
    }
  }
}
