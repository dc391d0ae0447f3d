package dev.warpjar.spi;

/** The optional feature, beside {@link Graphs}, of a graph that repeats until a kernel stops it. */
public interface GraphLoops {
  /**
   * A graph of one while node.
   *
   * @param condition what a kernel of the body passes to {@code cudaGraphSetConditional}
   */
  record Loop(long graph, long condition) {}

  /**
   * Creates a loop whose condition is 1 at the start of each launch, and records the stream's later
   * work as its body: {@code cuGraphConditionalHandleCreate}, {@code cuGraphAddNode} and a relaxed
   * {@code cuStreamBeginCaptureToGraph}.
   */
  Loop beginLoopCapture(long context, long stream);

  /**
   * Ends the body, even if it fails: {@code cuStreamEndCapture}. Either way the caller destroys the
   * loop's graph.
   */
  void endLoopCapture(long context, long stream);
}
