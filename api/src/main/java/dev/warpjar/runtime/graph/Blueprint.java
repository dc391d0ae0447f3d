package dev.warpjar.runtime.graph;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Profiler;
import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.spi.Graphs;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A recorded graph that is kept, because a later profile may want to time its nodes. */
final class Blueprint extends Resource {
  private final Streams streams;
  private final Graphs graphs;
  private final long graph;
  private final Map<String, String> labels;
  private boolean isCopied;
  private volatile @Nullable TimedCopy copy;

  private Blueprint(Recording recording) {
    super(recording.context);
    this.streams = recording.queue().streams;
    this.graphs = recording.graphs;
    this.labels = recording.labels;
    this.graph = recording.takeGraph();
  }

  /** Returns null where the nodes cannot be timed. */
  static @Nullable Blueprint of(Recording recording, boolean loop) {
    Context context = recording.context;
    return loop || context.driver.feature(GraphTiming.class).isEmpty()
        ? null
        : context.resources.add(new Blueprint(recording));
  }

  /** Makes the copy if there is none, and waits for its last replay. No lock is held. */
  void prepare() {
    TimedCopy made = context.call(this::copy);
    Timing last = made == null ? null : made.last;
    if (last != null) {
      Profiler.await(context, last);
    }
  }

  private synchronized @Nullable TimedCopy copy() {
    if (!isCopied && !isClosedItself()) {
      copy = TimedCopy.of(streams, graphs, graph, labels);
      isCopied = true;
    }
    return copy;
  }

  /** Returns the copy, unless there is none or another thread has just launched it. */
  @Nullable TimedCopy freeCopy() {
    TimedCopy made = copy;
    return made != null && made.isFree() ? made : null;
  }

  @Override
  protected void destroy() {
    TimedCopy made;
    synchronized (this) {
      made = copy;
      context.quietly(() -> graphs.destroyGraph(context.handle, graph));
    }
    if (made != null) {
      made.close();
    }
  }
}
