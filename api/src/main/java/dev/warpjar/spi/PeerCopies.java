package dev.warpjar.spi;

/**
 * The optional feature of copying from one device of a driver to another. Without it Warpjar copies
 * through the host.
 */
public interface PeerCopies {
  /** Queues a copy on a stream of the destination's context: {@code cuMemcpyPeerAsync}. */
  void copyFromPeer(
      long context, long stream, long destination, long sourceContext, long source, long bytes);
}
