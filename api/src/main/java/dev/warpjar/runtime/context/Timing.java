package dev.warpjar.runtime.context;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operation between two events. Its profiler's monitor guards it once it has ended. */
public final class Timing {
  public static final String FILL = "(fill)";

  final Profiler profiler;
  final List<Spans> listeners;
  final long stream;
  final long start;
  final long end;
  final long ticket;
  String name = "";
  long bytes;
  List<Part> parts = List.of();
  boolean isCollected;

  /** A node of a graph, with events of its own. */
  public record Part(String name, long start, long end) {}

  Timing(Profiler profiler, List<Spans> listeners, long stream, long start, long end, long ticket) {
    this.profiler = profiler;
    this.listeners = listeners;
    this.stream = stream;
    this.start = start;
    this.end = end;
    this.ticket = ticket;
  }

  /** Ends an operation that has been queued, if it is timed. */
  public static void end(@Nullable Timing timing, String name, long bytes) {
    if (timing != null) {
      timing.name = name;
      timing.bytes = bytes;
      timing.profiler.end(timing);
    }
  }

  /** Ends a replay, whose nodes count in its place. */
  public void endAs(List<Part> nodes) {
    parts = nodes;
    profiler.end(this);
  }

  /** Reads its events if it has run, after which they may be used again. Returns whether it has. */
  public boolean tryCollect() {
    return profiler.tryCollect(this);
  }
}
