package dev.warpjar;

import static dev.warpjar.ptx.report.Json.quoted;

import dev.warpjar.runtime.context.Spans;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A profile as a table, and in the Trace Event Format. */
final class ProfileText {
  private ProfileText() {}

  static String table(List<Profile.Entry> entries) {
    StringBuilder text =
        new StringBuilder(
            "%7s %9s %11s %11s %8s  %s%n"
                .formatted("Share", "Count", "Total ms", "Each us", "GB/s", "Work"));
    for (Profile.Entry entry : entries) {
      double nanos = (double) entry.time().toNanos();
      String rate =
          entry.bytes() == 0 || nanos == 0
              ? ""
              : String.format(Locale.ROOT, "%.1f", entry.bytes() / nanos);
      text.append(
          String.format(
              Locale.ROOT,
              "%6.1f%% %9d %11.3f %11.1f %8s  %s%n",
              100 * entry.share(),
              entry.count(),
              nanos / 1e6,
              nanos / 1e3 / entry.count(),
              rate,
              entry.name()));
    }
    return text.toString();
  }

  /**
   * Branches of a graph run side by side, and a track shows one thing at a time. So they get more
   * tracks.
   */
  static void writeTrace(String device, List<Spans.Span> spans, Writer out) throws IOException {
    record Track(int stream, int lane) {}
    Map<Long, Integer> streams = new HashMap<>();
    Map<Track, Integer> numbers = new HashMap<>();
    Map<Track, Long> ends = new HashMap<>();
    List<Spans.Span> inOrder =
        spans.stream().sorted(Comparator.comparingLong(Spans.Span::startNanos)).toList();
    out.write("{\"traceEvents\":[\n" + naming("process_name", 0, device));
    for (Spans.Span span : inOrder) {
      long start = span.startNanos() - inOrder.getFirst().startNanos();
      Track track = new Track(streams.computeIfAbsent(span.stream(), _ -> streams.size() + 1), 0);
      while (ends.getOrDefault(track, 0L) > start) {
        track = new Track(track.stream, track.lane + 1);
      }
      if (ends.put(track, start + span.nanos()) == null) {
        numbers.put(track, numbers.size() + 1);
        out.write(
            ",\n"
                + naming(
                    "thread_name",
                    numbers.size(),
                    "stream " + track.stream + (track.lane == 0 ? "" : ", branch " + track.lane)));
      }
      out.write(
          String.format(
              Locale.ROOT,
              ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":%s,\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"bytes\":%d}}",
              numbers.get(track),
              quoted(span.name()),
              start / 1e3,
              span.nanos() / 1e3,
              span.bytes()));
    }
    out.write("\n]}\n");
  }

  private static String naming(String what, int track, String name) {
    return "{\"ph\":\"M\",\"pid\":1,\"tid\":"
        + track
        + ",\"name\":\""
        + what
        + "\",\"args\":{\"name\":"
        + quoted(name)
        + "}}";
  }
}
