package dev.warpjar.runtime.graph;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Resource;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.Capture;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A recorded graph, ready to launch. Its monitor is held around every call on its executable. */
public final class Replay extends Resource {
  private final WorkQueue recordedOn;
  private final boolean loop;
  private final boolean listed;
  private final Object monitor = new Object();
  private @Nullable Executable executable;
  private TrackedResource[] held = {};
  private volatile @Nullable Blueprint blueprint;

  // The driver orders the launches of one executable. An event orders the next one behind them.
  private volatile @Nullable WorkQueue lastLaunchedOn;
  private long replacedEnd;
  private boolean mustFollowReplaced;

  /** Outlasts its graph's closing or update for as long as its launches run. */
  private static final class Executable extends TrackedResource {
    final Graphs graphs;
    final long handle;

    Executable(Recording recording) {
      super(recording.queue().streams);
      this.graphs = recording.graphs;
      this.handle = LongCalls.get(() -> graphs.instantiate(context.handle, recording.graph()));
    }

    @Override
    protected void destroy() {
      graphs.destroyExecutable(context.handle, handle);
    }
  }

  private Replay(WorkQueue recordedOn, boolean loop, boolean listed) {
    super(recordedOn.context);
    this.recordedOn = recordedOn;
    this.loop = loop;
    this.listed = listed;
  }

  /**
   * Records the calls that {@code work} makes on a stream.
   *
   * @param loop whether they repeat until a kernel clears the condition that {@code work} is given
   * @param listed whether leaving the graph to its device is a leak
   */
  public static Replay record(WorkQueue queue, boolean loop, boolean listed, LongConsumer work) {
    return record(queue, loop, listed, work, _ -> {});
  }

  private static Replay record(
      WorkQueue queue,
      boolean loop,
      boolean listed,
      LongConsumer work,
      Consumer<Recording> inspection) {
    Context context = queue.context;
    Replay replay = context.call(() -> context.resources.add(new Replay(queue, loop, listed)));
    boolean recorded = false;
    try {
      replay.update(work, inspection);
      recorded = true;
      return replay;
    } finally {
      if (!recorded) {
        replay.close();
      }
    }
  }

  /** As {@link #record}, for a trial. It adds all the memory that the graph may write to a list. */
  public static Replay recordTrial(WorkQueue queue, Runnable work, List<Region> reach) {
    return record(
        queue,
        false,
        false,
        _ -> queue.context.meter.recordTrial(work),
        recording -> reach.addAll(Snapshot.reachOf(recording)));
  }

  /** Records anew. If that fails, the graph stays as it was. */
  public void update(LongConsumer work) {
    update(work, _ -> {});
  }

  private void update(LongConsumer work, Consumer<Recording> inspection) {
    checkOpen();
    Recording recording = Recording.of(recordedOn, loop, work);
    try {
      inspection.accept(recording);
      adopt(recording);
    } finally {
      recording.close();
    }
  }

  private void adopt(Recording recording) {
    List<Runnable> lettingGo = new ArrayList<>(); // Later, since that may take streams' locks.
    try {
      context.run(
          () -> {
            if (!tryUpdateInPlace(recording, lettingGo)) {
              replace(recording, lettingGo);
            }
          });
    } finally {
      lettingGo.forEach(Runnable::run);
    }
  }

  private boolean tryUpdateInPlace(Recording recording, List<Runnable> lettingGo) {
    synchronized (monitor) {
      checkOpen();
      Executable old = executable;
      if (old == null || !old.graphs.tryUpdate(context.handle, old.handle, recording.graph())) {
        return false;
      }
      lettingGo.add(holdFor(recording, null));
      return true;
    }
  }

  private void replace(Recording recording, List<Runnable> lettingGo) {
    Executable fresh = context.resources.add(new Executable(recording));
    boolean replaced = false;
    try {
      while (!replaced) {
        WorkQueue last = lastLaunchedOn;
        LongPredicate swap = stream -> trySwap(fresh, recording, last, stream, lettingGo);
        replaced = last == null ? swap.test(0) : last.withHandle(swap);
      }
    } finally {
      if (!replaced) {
        fresh.close();
      }
    }
  }

  /** Returns false if a launch on another stream has come in between. */
  private boolean trySwap(
      Executable fresh,
      Recording recording,
      @Nullable WorkQueue last,
      long lastStream,
      List<Runnable> lettingGo) {
    synchronized (monitor) {
      checkOpen();
      if (last != lastLaunchedOn) {
        return false;
      }
      if (lastStream != 0) {
        orderNextLaunchAfter(lastStream);
      }
      lastLaunchedOn = null;
      lettingGo.add(holdFor(recording, executable));
      executable = fresh;
      return true;
    }
  }

  private void orderNextLaunchAfter(long stream) {
    if (replacedEnd == 0) {
      replacedEnd = context.driver.createEvent(context.handle, false);
    }
    context.driver.recordEvent(context.handle, stream, replacedEnd);
    mustFollowReplaced = true;
  }

  /** Holds what a recording uses, and returns how to let go of what that replaces. */
  private Runnable holdFor(Recording recording, @Nullable Executable replaced) {
    TrackedResource[] before = held;
    held = recording.holdAll();
    Blueprint outdated = blueprint;
    blueprint = Blueprint.of(recording, loop);
    return () -> letGo(replaced, outdated, before);
  }

  public void launch(WorkQueue queue) {
    if (queue.context != context) {
      throw new IllegalArgumentException(
          "The graph and the stream belong to different Devices. Take both from one.");
    }
    WorkQueue settled =
        context.meter.isTiming() && queue.mode() == WorkQueue.Mode.PLAIN
            ? prepareToTime(queue)
            : null;
    queue.begin();
    try {
      if (queue.mode() == WorkQueue.Mode.RECORDING) {
        throw Capture.refusal("launch a graph");
      }
      synchronized (monitor) {
        Executable current = executable;
        if (current == null || isClosedItself()) {
          throw closedError();
        }
        if (mustFollowReplaced) {
          context.driver.waitForEvent(context.handle, queue.target(), replacedEnd);
          mustFollowReplaced = false;
        }
        boolean mayTimeNodes =
            settled != null && (lastLaunchedOn == null || lastLaunchedOn == settled);
        if (lastLaunchedOn != queue) {
          lastLaunchedOn = queue;
        }
        current.markUse(queue);
        for (TrackedResource used : held) {
          used.markUse(queue);
        }
        queueLaunch(queue, current, mayTimeNodes);
      }
      queue.recent.addGraph();
      context.meter.graphLaunches.increment();
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
    Events.graphLaunch(context);
  }

  /**
   * The driver does not order the timed copy after the original. Returns a stream that it may
   * follow.
   */
  private WorkQueue prepareToTime(WorkQueue queue) {
    Blueprint source = blueprint;
    WorkQueue last = lastLaunchedOn;
    if (source == null) {
      return queue;
    }
    source.prepare();
    if (last != null && last != queue) {
      last.fence().await();
    }
    return last == null ? queue : last;
  }

  private void queueLaunch(WorkQueue queue, Executable current, boolean mayTimeNodes) {
    Blueprint source = mayTimeNodes ? blueprint : null;
    TimedCopy copy = source == null ? null : source.freeCopy();
    Timing timing = queue.startTiming(true);
    if (timing != null && copy != null) {
      copy.launch(queue, timing);
      orderNextLaunchAfter(queue.target());
    } else {
      current.graphs.launchGraph(context.handle, queue.target(), current.handle);
      Timing.end(timing, Events.GRAPH, 0);
    }
  }

  private void checkOpen() {
    if (isClosedItself()) {
      throw closedError();
    }
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("The graph is closed. Close it after its last launch.");
  }

  @Override
  protected @Nullable String description() {
    return listed ? "graph" : null;
  }

  @Override
  protected void destroy() {
    Executable last;
    TrackedResource[] lastHeld;
    synchronized (monitor) {
      last = executable;
      lastHeld = held;
      if (replacedEnd != 0) {
        context.quietly(() -> context.driver.destroyEvent(context.handle, replacedEnd));
      }
    }
    letGo(last, blueprint, lastHeld);
  }

  private static void letGo(
      @Nullable Executable executable, @Nullable Blueprint blueprint, TrackedResource[] held) {
    if (blueprint != null) {
      blueprint.close();
    }
    if (executable != null) {
      executable.close();
    }
    for (TrackedResource used : held) {
      used.release();
    }
  }
}
