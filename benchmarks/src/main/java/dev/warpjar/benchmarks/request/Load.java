package dev.warpjar.benchmarks.request;

/** Who sends requests, and on which streams. */
enum Load {
  ONE_CALLER(1, 1),
  STREAM_EACH(16, 16),
  /** As {@link #STREAM_EACH}, with kernels that work on pinned buffers. */
  PINNED(16, 16),
  DEFAULT_STREAM(16, 1),
  /** Virtual threads, each of which keeps to one of the streams. */
  VIRTUAL_SHARING(1000, 16),
  /** Virtual threads, which take a stream from a fair queue for each request. */
  VIRTUAL_QUEUEING(1000, 16);

  final int callers;
  final int streams;

  Load(int callers, int streams) {
    this.callers = callers;
    this.streams = streams;
  }

  boolean isVirtual() {
    return this == VIRTUAL_SHARING || this == VIRTUAL_QUEUEING;
  }

  /** C++ has no virtual threads, so it serves their load with a thread for each stream. */
  int platformThreads() {
    return isVirtual() ? streams : callers;
  }
}
