package dev.warpjar.runtime.context;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one profile has heard of. Totals cover all of it, and the trace its first part. */
public final class Spans {
  private static final int MOST_IN_A_TRACE = 1_000_000;

  private final Map<String, Total> totals = new HashMap<>();
  private final List<Span> trace = new ArrayList<>();

  /** An operation on the device. Its start counts from the device's first profile. */
  public record Span(String name, long stream, long startNanos, long nanos, long bytes) {}

  /** All operations of one name. */
  public record Total(String name, long count, long nanos, long bytes) {
    Total plus(Total other) {
      return new Total(name, count + other.count, nanos + other.nanos, bytes + other.bytes);
    }
  }

  synchronized void add(Span span) {
    totals.merge(span.name, new Total(span.name, 1, span.nanos, span.bytes), Total::plus);
    if (trace.size() < MOST_IN_A_TRACE) {
      trace.add(span);
    }
  }

  public synchronized List<Total> totals() {
    return List.copyOf(totals.values());
  }

  public synchronized List<Span> trace() {
    return List.copyOf(trace);
  }
}
