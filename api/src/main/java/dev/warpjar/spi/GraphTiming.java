package dev.warpjar.spi;

import java.util.List;

/**
 * The optional feature, beside {@link Graphs}, of timing each node of a graph. Without it a profile
 * has only the time of a whole replay.
 */
public interface GraphTiming {
  /** What a node does. */
  enum Kind {
    KERNEL,
    COPY,
    FILL,
    OTHER
  }

  /**
   * A node between two timed events, which can be read once a replay has ended.
   *
   * @param name a kernel's name in its module, and else empty
   */
  record Node(Kind kind, String name, long start, long end) {}

  /** A graph, and its nodes in any order. The caller destroys the graph and the events. */
  record Timed(long graph, List<Node> nodes) {}

  /**
   * Copies a graph that {@link Graphs#endCapture} gave, with an event before and after each node:
   * {@code cuGraphClone} and {@code cuGraphAddEventRecordNode}. The original stays as it is.
   */
  Timed withEvents(long context, long graph);
}
