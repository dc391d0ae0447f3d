package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.junit.KernelTest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class AggregatesTest {
  private static final List<Integer> LENGTHS = List.of(0, 1, 3840, 17_010);
  private static final List<List<Scalar>> SUMS =
      List.of(
          List.of(Scalar.INT, Scalar.INT),
          List.of(Scalar.INT, Scalar.LONG),
          List.of(Scalar.LONG, Scalar.LONG),
          List.of(Scalar.FLOAT, Scalar.FLOAT),
          List.of(Scalar.DOUBLE, Scalar.DOUBLE),
          List.of(Scalar.HALF, Scalar.FLOAT),
          List.of(Scalar.BFLOAT16, Scalar.FLOAT));

  private static long[] longs(List<Long> values) {
    return values.stream().mapToLong(it -> it).toArray();
  }

  /** Floats hold small integers, whose sums are exact in any order. */
  @KernelTest(strict = true)
  void sumsAndTheirScans(Device gpu) {
    for (Cut.Kind kind : Cut.Kind.values()) {
      for (List<Scalar> types : SUMS) {
        Scalar type = types.getFirst();
        Scalar total = types.getLast();
        Trials.run(
            gpu,
            List.of(kind, types),
            LENGTHS,
            (algorithms, memory, n, random) -> {
              boolean isUnsigned = type == Scalar.INT && random.nextBoolean();
              boolean isExclusive = random.nextBoolean();
              Cut cut =
                  Cut.random(
                      kind, isUnsigned ? algorithms.unsigned() : algorithms, memory, n, random);
              Column column =
                  type.isFloating()
                      ? Column.of(type, random.ints(n, -9, 10).asDoubleStream())
                      : Column.random(type, n, random);
              DeviceArray in = column.upload(memory);
              DeviceArray sums = Column.allocate(memory, total, cut.room());
              DeviceArray running =
                  type == total && random.nextBoolean() ? in : Column.allocate(memory, total, n);

              cut.aggregates().sum(in, sums);
              if (isExclusive) {
                cut.aggregates().exclusiveSum(in, running);
              } else {
                cut.aggregates().inclusiveSum(in, running);
              }

              IntFunction<Long> element =
                  i ->
                      type.isFloating()
                          ? (long) column.value(i)
                          : column.bits[i] & (isUnsigned ? 0xFFFF_FFFFL : -1);
              assertArrayEquals(
                  bitsOf(total, cut.reduce(element, 0L, Long::sum)),
                  Column.read(sums.slice(0, cut.count())).bits);
              assertArrayEquals(
                  bitsOf(total, cut.scan(element, 0L, Long::sum, isExclusive)),
                  Column.read(running).bits);
            });
      }
    }
  }

  private static long[] bitsOf(Scalar type, List<Long> values) {
    return (type.isFloating()
            ? Column.of(type, values.stream().mapToDouble(it -> it))
            : new Column(type, longs(values)))
        .bits;
  }

  @KernelTest(strict = true)
  void extremesAndTheirPositions(Device gpu) {
    for (Cut.Kind kind : Cut.Kind.values()) {
      for (Scalar type : Column.KEYS) {
        Trials.run(
            gpu,
            List.of(kind, type),
            List.of(0, 7, type == Scalar.LONG ? 9000 : 4200),
            (algorithms, memory, n, random) -> {
              boolean isGreatest = random.nextBoolean();
              boolean isUnsigned = random.nextBoolean();
              Cut cut =
                  Cut.random(
                      kind, isUnsigned ? algorithms.unsigned() : algorithms, memory, n, random);
              Column column = Column.random(type, n, random);
              DeviceArray in = column.upload(memory);
              DeviceArray extremes = Column.allocate(memory, type, cut.room());
              DeviceArray positions =
                  Column.allocate(
                      memory, random.nextBoolean() ? Scalar.INT : Scalar.LONG, cut.room());
              DeviceArray running = Column.allocate(memory, type, n);

              if (isGreatest) {
                cut.aggregates().max(in, extremes);
                cut.aggregates().argMax(in, positions);
                cut.aggregates().inclusiveMax(in, running);
              } else {
                cut.aggregates().min(in, extremes);
                cut.aggregates().argMin(in, positions);
                cut.aggregates().inclusiveMin(in, running);
              }

              Comparator<Integer> order =
                  Comparator.comparing((Integer i) -> !Double.isNaN(column.value(i)))
                      .thenComparing(
                          isGreatest
                              ? column.order(isUnsigned).reversed()
                              : column.order(isUnsigned));
              BinaryOperator<Integer> better = (a, b) -> a < 0 || order.compare(b, a) < 0 ? b : a;
              List<Integer> best = cut.reduce(i -> i, -1, better);
              long ofNone = ofNone(type, isGreatest, isUnsigned);
              assertArrayEquals(
                  best.stream().mapToLong(i -> i < 0 ? ofNone : column.bits[i]).toArray(),
                  Column.read(extremes.slice(0, cut.count())).bits);
              assertArrayEquals(
                  best.stream()
                      .mapToLong(i -> kind == Cut.Kind.ROWS ? i % cut.offsets()[1] : i)
                      .toArray(),
                  Column.read(positions.slice(0, cut.count())).bits);
              assertArrayEquals(
                  cut.scan(i -> i, -1, better, false).stream()
                      .mapToLong(i -> column.bits[i])
                      .toArray(),
                  Column.read(running).bits);
            });
      }
    }
  }

  private static long ofNone(Scalar type, boolean isGreatest, boolean isUnsigned) {
    long least = -1L << (type.bits() - 1);
    if (type.isFloating()) {
      return Column.infinityOf(type) | (isGreatest ? least : 0);
    }
    return isUnsigned ? (isGreatest ? 0 : -1) : (isGreatest ? least : ~least);
  }

  /** The lengths reach more tiles than one look back covers. */
  @Test
  void floatsGiveTheSameBitsInEveryScheduleAndAlignment() {
    Set<Integer> results = new HashSet<>();
    float[] values = new float[300_000];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) Math.scalb(random.nextGaussian(), random.nextInt(20));
    }
    for (int seed = 0; seed < 3; seed++) {
      try (Device gpu = Device.open(FakeBackend.builder().seed(seed).checks(false).build());
          Algorithms algorithms = Algorithms.open(gpu)) {
        results.add(digestOfSums(gpu, algorithms, values, seed));
      }
    }
    assertThat(results).hasSize(1);
  }

  static int digestOfSums(Device gpu, Algorithms algorithms, float[] values, int offset) {
    try (var memory = gpu.newScope()) {
      var in = memory.allocateFloats((long) values.length + offset).slice(offset, values.length);
      in.copyFrom(values);
      var out = memory.allocateFloats(values.length + 3L);
      algorithms.inclusiveSum(in, out.slice(3, values.length));
      algorithms.sum(in, out.slice(0, 1));
      algorithms.byRows(values.length / 2).sum(in, out.slice(1, 2));
      return Arrays.hashCode(out.toArray());
    }
  }
}
