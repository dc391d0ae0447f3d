package dev.warpjar;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Profiler;
import dev.warpjar.runtime.context.Spans;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * The time that each kernel, copy and fill takes on the device, from {@link Device#profile} until
 * this is closed. It covers all streams and threads. Reading it waits for the work queued so far.
 */
public final class Profile implements AutoCloseable {
  private final Context context;
  private final Profiler profiler;
  private final Spans spans = new Spans();
  private volatile boolean closed;

  /**
   * All operations of one name.
   *
   * @param name a kernel's area and name, or in brackets what else it is
   * @param share of all entries' time, from 0 to 1
   * @param bytes copied or filled outside graphs
   */
  public record Entry(String name, long count, Duration time, double share, long bytes) {}

  Profile(Context context) {
    this.context = context;
    this.profiler = context.meter.profiler();
    context.run(() -> profiler.add(spans));
  }

  /** Lists the entries, the longest first. */
  public List<Entry> entries() {
    awaitWork();
    return entriesSoFar();
  }

  List<Entry> entriesSoFar() {
    List<Spans.Total> totals = spans.totals();
    double all = Math.max(1, totals.stream().mapToLong(Spans.Total::nanos).sum());
    return totals.stream()
        .sorted(
            Comparator.comparingLong(Spans.Total::nanos)
                .reversed()
                .thenComparing(Spans.Total::name))
        .map(
            it ->
                new Entry(
                    it.name(),
                    it.count(),
                    Duration.ofNanos(it.nanos()),
                    it.nanos() / all,
                    it.bytes()))
        .toList();
  }

  /** Returns the entries as text for people. */
  public String table() {
    return ProfileText.table(entries());
  }

  /**
   * Writes the first million operations as JSON that Perfetto opens, with a track for each stream.
   */
  public void writeTrace(Path file) throws IOException {
    awaitWork();
    writeTraceSoFar(file);
  }

  void writeTraceSoFar(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      ProfileText.writeTrace(context.caps.name(), spans.trace(), out);
    }
  }

  /** What ran before a fault or the device's end can still be read. */
  private void awaitWork() {
    if (!closed && !context.isClosed() && !context.isFaulted()) {
      profiler.await();
    }
  }

  /** Stops the profile, and waits for the work in it. It can still be read. */
  @Override
  public void close() {
    profiler.remove(spans);
    awaitWork();
    closed = true;
  }
}
