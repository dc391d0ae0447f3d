package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphTiming;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Rewires a copy of a graph, so that each node follows an event of its own and precedes another.
 */
record FfmGraphTiming(Libcuda cuda, Driver driver) implements GraphTiming {
  private static final int TYPE_KERNEL = 0;
  private static final int TYPE_MEMCPY = 1;
  private static final int TYPE_MEMSET = 2;
  private static final int EDGE_DATA_BYTES = 8;

  // The offsets in CUDA_KERNEL_NODE_PARAMS.
  private static final int FUNCTION = 0;
  private static final int KERNEL = 56;

  @Override
  public Timed withEvents(long context, long graph) {
    long copy = cuda.fetch(context, DriverSymbol.GRAPH_CLONE, graph);
    List<Long> events = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      return new Timed(copy, rewire(context, copy, arena, events));
    } catch (DriverException e) {
      cuda.call(context, DriverSymbol.GRAPH_DESTROY, copy);
      events.forEach(event -> driver.destroyEvent(context, event));
      throw e;
    }
  }

  private List<Node> rewire(long context, long graph, Arena arena, List<Long> events) {
    MemorySegment count = arena.allocate(JAVA_LONG);
    cuda.call(context, DriverSymbol.GRAPH_GET_NODES, graph, 0, count.address());
    MemorySegment nodes = arena.allocate(JAVA_LONG, count.get(JAVA_LONG, 0));
    if (nodes.byteSize() == 0) {
      return List.of();
    }
    cuda.call(context, DriverSymbol.GRAPH_GET_NODES, graph, nodes.address(), count.address());

    cuda.call(context, DriverSymbol.GRAPH_GET_EDGES, graph, 0, 0, 0, count.address());
    long edges = count.get(JAVA_LONG, 0);
    MemorySegment from = arena.allocate(JAVA_LONG, edges);
    MemorySegment to = arena.allocate(JAVA_LONG, edges);
    if (edges > 0) {
      long data = arena.allocate(EDGE_DATA_BYTES * edges, EDGE_DATA_BYTES).address();
      cuda.call(
          context,
          DriverSymbol.GRAPH_GET_EDGES,
          graph,
          from.address(),
          to.address(),
          data,
          count.address());
      cuda.call(
          context,
          DriverSymbol.GRAPH_REMOVE_DEPENDENCIES,
          graph,
          from.address(),
          to.address(),
          data,
          edges);
    }

    List<Node> timed = new ArrayList<>();
    Map<Long, Long> before = new HashMap<>();
    Map<Long, Long> after = new HashMap<>();
    Set<List<Long>> order = new LinkedHashSet<>();
    for (long node : nodes.toArray(JAVA_LONG)) {
      long start = newEvent(context, events);
      long end = newEvent(context, events);
      long first =
          cuda.fetch(context, DriverSymbol.GRAPH_ADD_EVENT_RECORD_NODE, graph, 0, 0, start);
      long last = cuda.fetch(context, DriverSymbol.GRAPH_ADD_EVENT_RECORD_NODE, graph, 0, 0, end);
      before.put(node, first);
      after.put(node, last);
      Collections.addAll(order, List.of(first, node), List.of(node, last));
      Kind kind = kindOf(context, node);
      timed.add(new Node(kind, kind == Kind.KERNEL ? nameOf(context, node) : "", start, end));
    }
    for (long i = 0; i < edges; i++) {
      order.add(
          List.of(
              Objects.requireNonNull(after.get(from.getAtIndex(JAVA_LONG, i))),
              Objects.requireNonNull(before.get(to.getAtIndex(JAVA_LONG, i)))));
    }
    cuda.call(
        context,
        DriverSymbol.GRAPH_ADD_DEPENDENCIES,
        graph,
        ends(arena, order, 0),
        ends(arena, order, 1),
        0,
        order.size());
    return timed;
  }

  private long newEvent(long context, List<Long> events) {
    events.add(driver.createEvent(context, true));
    return events.getLast();
  }

  private static long ends(Arena arena, Set<List<Long>> edges, int side) {
    return arena
        .allocateFrom(JAVA_LONG, edges.stream().mapToLong(edge -> edge.get(side)).toArray())
        .address();
  }

  private Kind kindOf(long context, long node) {
    try (Scratch type = Scratch.borrow()) {
      cuda.call(context, DriverSymbol.GRAPH_NODE_GET_TYPE, node, type.address(0));
      return switch (type.getInt(0)) {
        case TYPE_KERNEL -> Kind.KERNEL;
        case TYPE_MEMCPY -> Kind.COPY;
        case TYPE_MEMSET -> Kind.FILL;
        default -> Kind.OTHER;
      };
    }
  }

  /** A library's kernel may have no function yet. */
  @SuppressWarnings("restricted")
  private String nameOf(long context, long node) {
    try (Scratch parameters = Scratch.zeroed()) {
      cuda.call(context, DriverSymbol.GRAPH_KERNEL_NODE_GET_PARAMS, node, parameters.address(0));
      long function = parameters.getLong(FUNCTION);
      long name =
          function != 0
              ? cuda.fetch(context, DriverSymbol.FUNC_GET_NAME, function)
              : cuda.fetch(context, DriverSymbol.KERNEL_GET_NAME, parameters.getLong(KERNEL));
      return MemorySegment.ofAddress(name).reinterpret(Long.MAX_VALUE).getString(0);
    }
  }
}
