package dev.warpjar.spi;

/**
 * The optional feature, beside {@link Graphs}, of recording work that may run side by side. Without
 * it Warpjar records the branches one after the other.
 */
public interface GraphBranches {
  /**
   * Brings an idle stream into the capture of another. What is then queued on {@code branch}
   * follows what {@code stream} has recorded so far, and nothing that it records later: {@code
   * cuEventRecord} and {@code cuStreamWaitEvent}. A branch may be forked in turn.
   */
  void fork(long context, long stream, long branch);

  /**
   * Makes what {@code stream} records next follow all that its branch has recorded, with the same
   * two calls. Warpjar tries to join each branch before it ends the capture. It may fork a joined
   * branch from the same stream again, and destroys it after the capture has ended.
   */
  void join(long context, long stream, long branch);
}
