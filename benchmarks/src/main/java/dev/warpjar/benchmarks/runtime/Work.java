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
  /** Allocates and frees. The peers do so in stream order, which is their quickest way. */
  ALLOCATE,
  /** The same for the peers, while Warpjar too names a stream. */
  ALLOCATE_ON_STREAM;

  static final int ELEMENTS = 256;
  static final int THREADS = 8;
  static final int GRAPH_NODES = 500;
  static final int LARGEST_COPY = 256 << 20;

  static int copiesInTurn(int bytes) {
    return Math.clamp((16 << 20) / bytes, bytes <= 4 << 20 ? 10 : 1, 100);
  }

  /** Returns the name of this work's function in C++ and Python. */
  String function() {
    return (this == ALLOCATE_ON_STREAM ? ALLOCATE : this).name().toLowerCase(Locale.ROOT);
  }
}
