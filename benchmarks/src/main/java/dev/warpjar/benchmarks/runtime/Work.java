package dev.warpjar.benchmarks.runtime;

import java.util.Locale;

/** One operation that every contender can do. The kernel is saxpy on one block. */
enum Work {
  /** Queues the kernel. The wait after a turn is not counted. */
  LAUNCH,
  LAUNCH_AND_WAIT,
  /** Queues the kernel from one of {@link #THREADS} threads, each with a stream of its own. */
  THREADED_LAUNCH,
  /** Replays a graph of {@link #GRAPH_NODES} launches. */
  REPLAY,
  /** Copies from the language's ordinary array. */
  UPLOAD,
  DOWNLOAD,
  PINNED_UPLOAD,
  PINNED_DOWNLOAD,
  /** Allocates in stream order, and frees. */
  ALLOCATE;

  static final int ELEMENTS = 256;
  static final int THREADS = 8;
  static final int GRAPH_NODES = 500;
  static final int LARGEST_COPY = 256 << 20;

  /** Returns the name of this work's function in C++ and Python. */
  String function() {
    return name().toLowerCase(Locale.ROOT);
  }
}
