package dev.warpjar.runtime;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one thread queues on a stream while it records, and the resources which that uses.
 *
 * <p>The capture runs on a stream of its own. So the user's stream is never in capture: other
 * threads go on using and polling it, and a failed recording leaves no trace in it.
 */
final class Recording extends Resource {
  final Graphs graphs;

  private final Thread thread = Thread.currentThread();
  private final long stream;
  private final @Nullable GraphLoops loops;
  private final Set<Usage> held = new LinkedHashSet<>();
  private boolean capturing;
  private long graph;
  private long condition;

  private Recording(Context context, boolean loop) {
    super(context);
    String remedy = "queue the calls each time instead";
    this.graphs = context.require(DeviceFeature.GRAPHS, Graphs.class, remedy);
    this.loops = loop ? context.require(DeviceFeature.GRAPH_LOOPS, GraphLoops.class, remedy) : null;
    this.stream = LongCalls.get(() -> context.driver.createStream(context.handle));
  }

  /** Records work, which for a loop is given its condition. The caller closes the result. */
  static Recording of(WorkQueue queue, boolean loop, LongConsumer work) {
    Context context = queue.context;
    queue.checkUsable();
    if (current(context) != null) {
      throw refusal("start another recording");
    }
    Recording recording = context.call(() -> context.resources.add(new Recording(context, loop)));
    boolean recorded = false;
    try {
      context.run(recording::beginCapture);
      recording.divert(queue, work);
      context.run(recording::endCapture);
      recorded = true;
      return recording;
    } finally {
      if (!recorded) {
        recording.close();
      }
    }
  }

  private void divert(WorkQueue queue, LongConsumer work) {
    context.recordings.add(this);
    queue.divert(this);
    int loans = queue.ownLoans();
    try {
      work.accept(condition);
    } finally {
      // A recorded loan has no place in the stream, so no wait would cover later work within it.
      queue.endOwnLoansAbove(loans);
      queue.divert(null);
      context.recordings.remove(this);
    }
  }

  private void beginCapture() {
    if (loops == null) {
      graphs.beginCapture(context.handle, stream);
    } else {
      GraphLoops.Loop loop = loops.beginLoopCapture(context.handle, stream);
      graph = loop.graph();
      condition = loop.condition();
    }
    capturing = true;
  }

  private void endCapture() {
    capturing = false;
    if (loops == null) {
      graph = graphs.endCapture(context.handle, stream);
    } else {
      loops.endLoopCapture(context.handle, stream);
    }
  }

  long stream() {
    return stream;
  }

  long graph() {
    return graph;
  }

  /** Keeps a resource for the graph. Returns false if it is closed. */
  boolean tryHold(Usage used) {
    if (held.contains(used)) {
      return !used.isRetired();
    }
    return used.tryHold() && held.add(used);
  }

  /** Returns what the graph uses, each with a new hold for the caller to release. */
  Usage[] holdAll() {
    held.forEach(Usage::holdAgain);
    return held.toArray(Usage[]::new);
  }

  private static @Nullable Recording current(Context context) {
    if (!context.recordings.isEmpty()) {
      for (Recording recording : context.recordings) {
        if (recording.thread == Thread.currentThread()) {
          return recording;
        }
      }
    }
    return null;
  }

  static void checkNoneOnThisThread(Context context) {
    if (current(context) != null) {
      throw refusal("wait for the device");
    }
  }

  /** Refuses a wait for memory whose recorded work has not run, since it would give stale data. */
  static void checkNotRecorded(Resource memory) {
    Recording recording = current(memory.context);
    if (recording != null && recording.held.contains(memory.usage)) {
      throw refusal("read, overwrite or wait for memory that the graph uses");
    }
  }

  static IllegalStateException refusal(String action) {
    return new IllegalStateException(
        "Cannot %s while a graph is recorded, since its work has not run.".formatted(action)
            + " Do that before or after the recording.");
  }

  @Override
  void destroy() {
    if (capturing) {
      try {
        endCapture();
      } catch (DriverException e) {
        var _ = context.explain(e); // Expected: the call that failed has spoilt the capture.
      }
    }
    held.forEach(Usage::release);
    if (graph != 0) {
      context.quietly(() -> graphs.destroyGraph(context.handle, graph));
    }
    context.driver.destroyStream(context.handle, stream);
  }
}
