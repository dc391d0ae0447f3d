package dev.warpjar.benchmarks.runtime;

import static dev.warpjar.benchmarks.Unit.MICROSECONDS;
import static dev.warpjar.benchmarks.runtime.Field.CXX;
import static dev.warpjar.benchmarks.runtime.Field.JCUDA;

import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One row of the table: some work at one size, and what Warpjar aims for. */
record Event(
    String title, Work work, int bytes, Unit unit, int operations, int millis, Target target) {
  private static final Target LAUNCH_TARGET = Target.timeAtMost(1.05, CXX).withoutGarbage();

  static final List<Event> LAUNCHES =
      List.of(
          new Event("launch", Work.LAUNCH, 0, MICROSECONDS, 200, 2400, LAUNCH_TARGET),
          new Event(
              "launch and wait", Work.LAUNCH_AND_WAIT, 0, MICROSECONDS, 100, 1500, LAUNCH_TARGET));

  static List<Event> all() {
    List<Event> events = new ArrayList<>(LAUNCHES);
    events.add(
        new Event(
            "launch from " + Work.THREADS + " threads",
            Work.THREADED_LAUNCH,
            0,
            new Unit("million/s", nanos -> 1e3 / nanos),
            Work.THREADS * 500,
            1500,
            Target.rateAtLeast(0.9, CXX)));
    events.add(allocation("allocate and close 1 MiB", Work.ALLOCATE));
    events.add(allocation("allocate and close 1 MiB on a stream", Work.ALLOCATE_ON_STREAM));
    events.add(
        new Event(
            "graph replay, per node",
            Work.REPLAY,
            0,
            new Unit("us", nanos -> nanos / 1e3 / Work.GRAPH_NODES),
            10,
            1500,
            Target.timeAtMost(1.03, CXX)));
    Target nearCxx = Target.rateAtLeast(0.97, CXX);
    events.add(copy("pinned up", Work.PINNED_UPLOAD, Work.LARGEST_COPY, nearCxx));
    events.add(copy("pinned down", Work.PINNED_DOWNLOAD, Work.LARGEST_COPY, nearCxx));
    // The steps are finer where one thread hands over to several, which is the hardest range.
    for (int bytes = 4 << 10;
        bytes <= Work.LARGEST_COPY;
        bytes *= bytes >= 1 << 20 && bytes < 16 << 20 ? 2 : 4) {
      boolean largest = bytes == Work.LARGEST_COPY;
      events.add(
          copy("float[] up", Work.UPLOAD, bytes, Target.rateAtLeast(largest ? 4 : 1, JCUDA)));
      events.add(
          copy("float[] down", Work.DOWNLOAD, bytes, Target.rateAtLeast(largest ? 2 : 1, JCUDA)));
    }
    return events;
  }

  private static Event allocation(String title, Work work) {
    return new Event(title, work, 1 << 20, MICROSECONDS, 1000, 900, Target.timeAtMost(0.25, CXX));
  }

  private static Event copy(String what, Work work, int bytes, Target target) {
    String title = what + ", " + Unit.size(bytes);
    Unit unit = bytes < 1 << 20 ? MICROSECONDS : Unit.gigabytesPerSecond(bytes);
    // The first size also warms up the code that copies, and 1 to 4 MiB are close races.
    boolean longer =
        bytes == 4 << 10 || (bytes >= 1 << 20 && bytes <= 4 << 20) || bytes == Work.LARGEST_COPY;
    int millis = longer ? 900 : 300;
    return new Event(title, work, bytes, unit, Work.copiesInTurn(bytes), millis, target);
  }

  Race race() {
    return new Race(title, unit, operations);
  }

  Duration duration() {
    return Duration.ofMillis(millis);
  }
}
