package dev.warpjar.spi;

/**
 * The optional feature of recording a stream's work and replaying it. Warpjar captures only on a
 * stream made for that purpose, and queues only launches, fills, copies and other libraries' work
 * on it. It makes one call at a time on each graph and executable.
 */
public interface Graphs {
  /**
   * Records the stream's later work instead of running it: {@code cuStreamBeginCapture}, in {@code
   * CU_STREAM_CAPTURE_MODE_RELAXED}, since the calls may come from different threads of the system.
   */
  void beginCapture(long context, long stream);

  /**
   * Returns what was recorded, and ends the capture even if it fails: {@code cuStreamEndCapture}.
   */
  long endCapture(long context, long stream);

  /** Destroys a graph, which its executables outlive: {@code cuGraphDestroy}. */
  void destroyGraph(long context, long graph);

  /** Makes a graph ready to launch: {@code cuGraphInstantiateWithFlags}. */
  long instantiate(long context, long graph);

  /**
   * Gives an executable's later launches the arguments and shapes of another graph: {@code
   * cuGraphExecUpdate}. Returns false, with the executable unchanged, if the graphs differ too much
   * or the backend cannot update; Warpjar then instantiates anew.
   */
  default boolean tryUpdate(long context, long executable, long graph) {
    return false;
  }

  /**
   * Queues an executable, behind its own earlier launches on any stream too: {@code cuGraphLaunch}.
   * Allocates nothing on the Java heap.
   */
  void launchGraph(long context, long stream, long executable);

  /** Destroys an executable whose launches have ended: {@code cuGraphExecDestroy}. */
  void destroyExecutable(long context, long executable);
}
