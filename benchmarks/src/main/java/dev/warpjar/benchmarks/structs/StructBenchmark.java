package dev.warpjar.benchmarks.structs;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Benchmark;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.examples.kernels.Paging;
import dev.warpjar.examples.kernels.Paging.Page;
import dev.warpjar.examples.kernels.Paging.Summary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code benchmarks/run structs}. */
public final class StructBenchmark implements Benchmark {
  private static final String BY_HAND = "by hand";
  private static final String TYPED = "Warpjar";
  private static final int STRUCTS = 1_000_000;
  private static final Duration TIME = Duration.ofSeconds(3);

  private List<Summary> read = List.of();

  @Override
  public String name() {
    return "structs";
  }

  @Override
  public String summary() {
    return "A million structs up and down beside a loop over a segment, and a table of pages.";
  }

  @Override
  public void run(Bench bench) {
    try (Device gpu = Device.open();
        Scope scope = gpu.newScope()) {
      var table = bench.summary(TYPED, List.of(BY_HAND, TYPED));
      for (Race race :
          List.of("up", "down").stream()
              .filter(way -> bench.wants(title(way)))
              .map(way -> copies(way, gpu, scope))
              .toList()) {
        table.add(bench.run(race, TIME), Target.timeAtMost(1.5, BY_HAND));
      }
      String title = "launch with a table of 10,000 pages";
      if (bench.wants(title)) {
        Race race =
            new Race(title, Unit.MICROSECONDS, 200)
                .add(BY_HAND, launches(gpu, scope, 0))
                .add(TYPED, launches(gpu, scope, 10_000));
        table.add(bench.run(race, TIME), Target.timeAtMost(1.05, BY_HAND).withoutGarbage());
      }
    }
  }

  private static String title(String way) {
    return "a million structs " + way;
  }

  private Race copies(String way, Device gpu, Scope scope) {
    List<Summary> values =
        IntStream.range(0, STRUCTS).mapToObj(i -> new Summary(i, -i, i / 3.0)).toList();
    DeviceArray.Of<Summary> onDevice = scope.upload(Summary.TYPE, values);
    MemorySegment room = Arena.ofAuto().allocate((long) STRUCTS * Summary.BYTES, Long.BYTES);
    onDevice.copyTo(room);
    if (!decode(room).equals(values) || !onDevice.toList().equals(values)) {
      throw new IllegalStateException("The structs did not come back as they went.");
    }
    Race race = new Race(title(way), Unit.MILLISECONDS, 1);
    if (way.equals("up")) {
      return race.add(BY_HAND, Trial.of(() -> arrive(gpu.upload(encode(values, room))), () -> {}))
          .add(TYPED, Trial.of(() -> arrive(gpu.upload(Summary.TYPE, values)), () -> {}));
    }
    Runnable byHand =
        () -> {
          onDevice.copyTo(room);
          read = decode(room);
        };
    Runnable check =
        () -> {
          if (!read.getLast().equals(values.getLast())) {
            throw new IllegalStateException("The last struct is " + read.getLast());
          }
        };
    return race.add(BY_HAND, Trial.of(byHand, check))
        .add(TYPED, Trial.of(() -> read = onDevice.toList(), check));
  }

  private static void arrive(DeviceArray array) {
    try (array) {
      long _ = array.address();
    }
  }

  private static MemorySegment encode(List<Summary> values, MemorySegment room) {
    long at = 0;
    for (Summary value : values) {
      room.set(JAVA_FLOAT, at, value.least());
      room.set(JAVA_FLOAT, at + 4, value.most());
      room.set(JAVA_DOUBLE, at + 8, value.mean());
      at += Summary.BYTES;
    }
    return room;
  }

  private static List<Summary> decode(MemorySegment room) {
    List<Summary> values = new ArrayList<>(STRUCTS);
    for (long at = 0; at < room.byteSize(); at += Summary.BYTES) {
      values.add(
          new Summary(
              room.get(JAVA_FLOAT, at),
              room.get(JAVA_FLOAT, at + 4),
              room.get(JAVA_DOUBLE, at + 8)));
    }
    return values;
  }

  /** The kernel is told of no page, so that only the launch counts. */
  private static Trial launches(Device gpu, Scope scope, int pages) {
    Paging paging = Paging.load(gpu);
    var table =
        scope.upload(
            Page.TYPE,
            Stream.generate(() -> new Page(scope.allocateFloats(1), 1)).limit(pages).toList());
    var out = scope.allocate(Summary.TYPE, 1);
    Launch one = Launch.of(1, 1);
    return Trial.of(() -> paging.summarise(one, 0, table, out), gpu.defaultStream()::synchronize);
  }
}
