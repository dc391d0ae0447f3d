package dev.warpjar.runtime.context;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a device's operations between events, and reads those when they have run. */
public final class Profiler extends Resource {
  /** Fewer would mostly be polled in vain. */
  private static final int PENDING_BEFORE_POLLING = 16;

  private static final int OPERATIONS_BETWEEN_SWEEPS = 4096;
  private static final int CALIBRATIONS = 9;

  /**
   * The driver gives a time as a float, so the event that starts are measured from must move on.
   */
  private static final long FARTHEST_ANCHOR_NANOS = 500_000_000;

  // Guarded by this.
  private final Map<Long, Deque<Timing>> pending = new HashMap<>();
  private final List<Long> events = new ArrayList<>();
  private final Deque<Long> freeEvents = new ArrayDeque<>();
  private final List<Runnable> lastActions = new ArrayList<>();
  private List<Spans> listeners = List.of();
  private @Nullable StartGate gate;
  private long emptyPairNanos;
  private long anchor;
  private long anchorNanos;
  private long operations;

  private Profiler(Context context) {
    super(context);
  }

  static Profiler create(Context context) {
    Profiler profiler = context.resources.add(new Profiler(context));
    if (context.driver.hasNativeHandles() && context.caps.supports(DeviceFeature.MAPPED_MEMORY)) {
      LongCalls.run(profiler::calibrate);
    }
    return profiler;
  }

  /** Two events take time with nothing between them. */
  private synchronized void calibrate() {
    gate = new StartGate(context, context.driver.feature(MappedMemory.class).orElseThrow());
    long stream = context.driver.createStream(context.handle);
    try {
      long[] nanos = new long[CALIBRATIONS];
      for (int i = 0; i < nanos.length; i++) {
        Timing empty = start(stream, true);
        close(empty);
        Backoff.awaitUninterruptibly(() -> context.driver.isEventDone(context.handle, empty.end));
        nanos[i] = between(empty.start, empty.end);
        Collections.addAll(freeEvents, empty.start, empty.end);
      }
      Arrays.sort(nanos);
      emptyPairNanos = nanos[nanos.length / 2];
    } finally {
      context.driver.destroyStream(context.handle, stream);
    }
  }

  /** Has all operations from now on reported to a listener. */
  public synchronized void add(Spans listener) {
    listeners = Stream.concat(listeners.stream(), Stream.of(listener)).toList();
    context.meter.active = this;
  }

  public synchronized void remove(Spans listener) {
    listeners = listeners.stream().filter(it -> !it.equals(listener)).toList();
    context.meter.active = listeners.isEmpty() ? null : this;
  }

  /** Runs an action when the device closes, once all that has run is collected. */
  public synchronized void atTheEnd(Runnable action) {
    lastActions.add(action);
  }

  /** A copy is not held by the gate, which would need room on a multiprocessor. */
  synchronized Timing start(long stream, boolean runsKernels) {
    long start = takeEvent();
    long end = takeEvent();
    long ticket = runsKernels && gate != null ? gate.close(stream) : 0;
    context.driver.recordEvent(context.handle, stream, start);
    return new Timing(this, listeners, stream, start, end, ticket);
  }

  /**
   * Holds a stream, whose lock is held, until the result is run or a moment has passed. What is
   * queued meanwhile then runs without the host's delays.
   */
  public synchronized Runnable hold(long stream) {
    StartGate own = gate;
    if (own == null) {
      return () -> {};
    }
    long ticket = own.close(stream);
    return () -> context.run(() -> own.open(ticket));
  }

  private long takeEvent() {
    if (freeEvents.isEmpty()) {
      events.add(context.driver.createEvent(context.handle, true));
      return events.getLast();
    }
    return freeEvents.pop();
  }

  private void close(Timing timing) {
    context.driver.recordEvent(context.handle, timing.stream, timing.end);
    if (timing.ticket != 0 && gate != null) {
      gate.open(timing.ticket);
    }
  }

  synchronized void end(Timing timing) {
    close(timing);
    Deque<Timing> queue = pending.computeIfAbsent(timing.stream, _ -> new ArrayDeque<>());
    queue.add(timing);
    if (++operations % OPERATIONS_BETWEEN_SWEEPS == 0) {
      collectAll();
    } else if (queue.size() > PENDING_BEFORE_POLLING) {
      collect(queue);
    }
  }

  synchronized boolean tryCollect(Timing timing) {
    Deque<Timing> queue = pending.get(timing.stream);
    if (!timing.isCollected && queue != null) {
      collect(queue);
    }
    return timing.isCollected;
  }

  /** Waits until all that is queued so far has been reported. */
  public void await() {
    List<Timing> last;
    synchronized (this) {
      last = pending.values().stream().map(Deque::peekLast).filter(Objects::nonNull).toList();
    }
    last.forEach(timing -> await(context, timing));
  }

  public static void await(Context context, Timing timing) {
    for (long start = System.nanoTime(); !context.call(timing::tryCollect); ) {
      Backoff.checkInterrupt();
      if (!Backoff.spin(start)) {
        Backoff.park(start, Backoff.FOR_EVER);
      }
    }
  }

  /** Reports what has run, and waits for nothing. */
  public synchronized void collectAll() {
    pending.values().forEach(this::collect);
    pending.values().removeIf(Deque::isEmpty);
  }

  private void collect(Deque<Timing> queue) {
    while (!queue.isEmpty() && context.driver.isEventDone(context.handle, queue.getFirst().end)) {
      Timing timing = queue.remove();
      timing.isCollected = true;
      long startNanos = anchor == 0 ? 0 : anchorNanos + between(anchor, timing.start);
      if (timing.parts.isEmpty()) {
        report(timing, timing.name, startNanos, between(timing.start, timing.end));
      }
      for (Timing.Part part : timing.parts) {
        report(
            timing,
            part.name(),
            startNanos + between(timing.start, part.start()),
            between(part.start(), part.end()));
      }
      freeEvents.push(timing.end);
      if (anchor != 0 && startNanos - anchorNanos < FARTHEST_ANCHOR_NANOS) {
        freeEvents.push(timing.start);
      } else {
        if (anchor != 0) {
          freeEvents.push(anchor);
        }
        anchor = timing.start;
        anchorNanos = startNanos;
      }
    }
  }

  private long between(long first, long second) {
    return Math.round(context.driver.elapsedMillis(context.handle, first, second) * 1e6);
  }

  private void report(Timing timing, String name, long startNanos, long measuredNanos) {
    var span =
        new Spans.Span(
            name,
            timing.stream,
            startNanos,
            Math.max(0, measuredNanos - emptyPairNanos),
            timing.bytes);
    timing.listeners.forEach(listener -> listener.add(span));
    Events.deviceWork(context, span);
  }

  @Override
  protected synchronized void destroy() {
    context.meter.active = null;
    context.quietly(this::collectAll);
    pending.clear();
    lastActions.forEach(action -> CleanUp.runUsersCode(context, "Writing a profile", action));
    events.forEach(
        event -> context.quietly(() -> context.driver.destroyEvent(context.handle, event)));
    if (gate != null) {
      gate.destroy();
    }
  }
}
