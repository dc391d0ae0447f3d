package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Graphs;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A recorded graph, ready to launch. Its monitor is held around every call on its executable. */
public final class Replay extends Resource {
  private final WorkQueue recordedOn;
  private final boolean loop;
  private final boolean listed;
  private final Object monitor = new Object();
  private @Nullable Executable executable;
  private Usage[] held = {};

  /** Outlasts its graph's closing or update for as long as its launches run. */
  private static final class Executable extends Resource {
    final Graphs graphs;
    final long handle;

    Executable(Recording recording) {
      super(recording.context);
      this.graphs = recording.graphs;
      this.handle = LongCalls.get(() -> graphs.instantiate(context.handle, recording.graph()));
    }

    @Override
    void destroy() {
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
    Context context = queue.context;
    Replay replay = context.call(() -> context.resources.add(new Replay(queue, loop, listed)));
    boolean recorded = false;
    try {
      replay.update(work);
      recorded = true;
      return replay;
    } finally {
      if (!recorded) {
        replay.close();
      }
    }
  }

  /** Records anew. If that fails, the graph stays as it was. */
  public void update(LongConsumer work) {
    checkOpen();
    Recording recording = Recording.of(recordedOn, loop, work);
    try {
      context.call(() -> adopt(recording)).run();
    } finally {
      recording.close();
    }
  }

  /** Returns how to let go of what was replaced, which takes streams' locks and so comes later. */
  private Runnable adopt(Recording recording) {
    synchronized (monitor) {
      checkOpen();
      Executable old = executable;
      boolean inPlace =
          old != null && old.graphs.tryUpdate(context.handle, old.handle, recording.graph());
      if (!inPlace) {
        executable = context.resources.add(new Executable(recording));
      }
      Usage[] oldHeld = held;
      held = recording.holdAll();
      return () -> letGo(inPlace ? null : old, oldHeld);
    }
  }

  public void launch(WorkQueue queue) {
    if (queue.context != context) {
      throw new IllegalArgumentException(
          "The graph and the stream belong to different Devices. Take both from one.");
    }
    queue.begin();
    try {
      if (queue.isRecording()) {
        throw Recording.refusal("launch a graph");
      }
      synchronized (monitor) {
        Executable current = executable;
        if (current == null || usage.isRetired()) {
          throw closedError();
        }
        current.usage.mark(queue);
        for (Usage used : held) {
          used.awaitPreparation();
          used.mark(queue);
        }
        current.graphs.launchGraph(context.handle, queue.target(), current.handle);
      }
      queue.recent.addGraph();
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
    Events.graphLaunch(context);
  }

  private void checkOpen() {
    if (usage.isRetired()) {
      throw closedError();
    }
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("The graph is closed. Close it after its last launch.");
  }

  @Override
  @Nullable String description() {
    return listed ? "graph" : null;
  }

  @Override
  void destroy() {
    Executable last;
    Usage[] lastHeld;
    synchronized (monitor) {
      last = executable;
      lastHeld = held;
    }
    letGo(last, lastHeld);
  }

  private static void letGo(@Nullable Executable executable, Usage[] held) {
    if (executable != null) {
      executable.close();
    }
    for (Usage used : held) {
      used.release();
    }
  }
}
