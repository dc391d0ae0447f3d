package dev.warpjar.runtime.graph;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one thread queues on a stream while it records, and the resources which that uses.
 *
 * <p>The capture runs on a stream of its own. So the user's stream is never in capture: other
 * threads go on using and polling it, and a failed recording leaves no trace in it.
 */
public final class Recording extends Resource implements Capture {
  final Graphs graphs;

  private final WorkQueue queue;
  private final long stream;
  private final Branches branches;
  private final @Nullable GraphLoops loops;
  private final Set<TrackedResource> held = new LinkedHashSet<>();
  private final Set<Resource> copiedAtOnce = new HashSet<>();
  private final Set<Range> ranges = new LinkedHashSet<>();
  final Map<String, String> labels = new HashMap<>();
  private boolean capturing;
  private long graph;
  private long condition;

  private record Range(Resource owner, long address, long bytes) {}

  private Recording(WorkQueue queue, boolean loop) {
    super(queue.context);
    this.queue = queue;
    String remedy = "queue the calls each time instead";
    this.graphs = context.require(DeviceFeature.GRAPHS, Graphs.class, remedy);
    this.loops = loop ? context.require(DeviceFeature.GRAPH_LOOPS, GraphLoops.class, remedy) : null;
    this.stream = LongCalls.get(() -> context.driver.createStream(context.handle));
    this.branches = new Branches(queue, stream);
  }

  /** Records work, which for a loop is given its condition. The caller closes the result. */
  static Recording of(WorkQueue queue, boolean loop, LongConsumer work) {
    Context context = queue.context;
    queue.checkUsable();
    if (queue.streams.ownCapture() != null) {
      throw Capture.refusal("start another recording");
    }
    Recording recording = context.call(() -> context.resources.add(new Recording(queue, loop)));
    boolean recorded = false;
    try {
      context.run(recording::beginCapture);
      recording.divert(work);
      context.run(recording::endCapture);
      recorded = true;
      return recording;
    } finally {
      if (!recorded) {
        recording.close();
      }
    }
  }

  /** Runs pieces of work, which become branches of the graph if this thread records the stream. */
  public static void branch(WorkQueue queue, List<Runnable> pieces) {
    queue.checkUsable();
    if (queue.capture() instanceof Recording recording) {
      recording.branches.record(pieces);
    } else {
      pieces.forEach(Runnable::run);
    }
  }

  private void divert(LongConsumer work) {
    queue.streams.beginCapture(this);
    long olderLoan = queue.newestLoan();
    try {
      work.accept(condition);
    } finally {
      // A recorded loan has no place in the stream, so no wait would cover later work within it.
      queue.endLoansAfter(olderLoan);
      queue.streams.endCapture();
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

  long graph() {
    return graph;
  }

  /** Hands the graph over, for the caller to destroy. */
  long takeGraph() {
    long taken = graph;
    graph = 0;
    return taken;
  }

  /** Lists the memory that its work was given. */
  List<Region> regions() {
    return ranges.stream()
        .map(it -> new Region((TrackedResource) it.owner, it.address, it.bytes))
        .toList();
  }

  List<TrackedResource> held() {
    return List.copyOf(held);
  }

  @Override
  public void noteRange(Resource owner, long address, long bytes) {
    ranges.add(new Range(owner, address, bytes));
  }

  @Override
  public void noteKernel(String symbol, String label) {
    labels.put(symbol, label);
  }

  /** Returns what the graph uses, each with a new hold for the caller to release. */
  TrackedResource[] holdAll() {
    held.forEach(Resource::holdAgain);
    return held.toArray(TrackedResource[]::new);
  }

  @Override
  public WorkQueue queue() {
    return queue;
  }

  @Override
  public long stream() {
    return branches.current();
  }

  @Override
  public boolean tryHold(Resource used) {
    if (copiedAtOnce.contains(used)) {
      throw new IllegalStateException(
          "The graph uses memory of which a blocking copy was made while it was recorded. That copy"
              + " ran once, and no launch would repeat it. Make it before the recording, or record"
              + " a copy with a PinnedBuffer.");
    }
    if (holds(used)) {
      return !used.isClosedItself();
    }
    return used.tryHold() && held.add((TrackedResource) used);
  }

  @Override
  public boolean holds(Resource resource) {
    return resource instanceof TrackedResource tracked && held.contains(tracked);
  }

  @Override
  public void noteBlockingCopy(Resource memory) {
    copiedAtOnce.add(memory);
  }

  @Override
  public void noteWorkOnDefaultStream() {
    StrayWork.warn();
  }

  @Override
  protected void destroy() {
    if (capturing) {
      try {
        endCapture();
      } catch (DriverException e) {
        var _ = context.explain(e); // Expected: the call that failed has spoilt the capture.
      }
    }
    held.forEach(Resource::release);
    branches.destroy();
    if (graph != 0) {
      context.quietly(() -> graphs.destroyGraph(context.handle, graph));
    }
    context.driver.destroyStream(context.handle, stream);
  }
}
