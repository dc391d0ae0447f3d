package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.algorithms.kernels.OwnTypes;
import dev.warpjar.algorithms.kernels.OwnTypes.Line;
import dev.warpjar.algorithms.kernels.OwnTypes.Wide;
import dev.warpjar.junit.KernelTest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class OwnTypesTest {
  private static final Line SAME = new Line(1, 0);

  private static Line andThen(Line first, Line second) {
    return new Line(
        second.factor() * first.factor(), second.factor() * first.shift() + second.shift());
  }

  @KernelTest
  void asInTheManual(Device gpu) {
    try (Algorithms algorithms = Algorithms.open(gpu);
        OwnTypes mine = OwnTypes.load(gpu);
        var memory = gpu.newScope()) {
      var lines = memory.upload(Line.TYPE, List.of(new Line(2, 1), new Line(10, 0)));
      var prices = memory.upload(new float[] {3, 1, 4});
      var dear = memory.allocateFloats(3);

      algorithms.inclusiveScan(Operator.of(mine.compose()), lines, lines);
      long count = algorithms.select(prices, Filter.of(mine.above(), 2.5f), dear);

      assertThat(lines.get(1)).isEqualTo(new Line(20, 10));
      assertThat(dear.slice(0, count).toArray()).containsExactly(3, 4);
    }
  }

  @KernelTest(strict = true)
  void anOperatorNeedNotCommute(Device gpu) {
    for (Cut.Kind kind : Cut.Kind.values()) {
      Trials.run(
          gpu,
          kind,
          List.of(0, 5, 6000),
          (algorithms, memory, n, random) -> {
            Operator compose = Operator.of(memory.own(OwnTypes.load(gpu)).compose());
            Cut cut = Cut.random(kind, algorithms, memory, n, random);
            List<Line> lines =
                Stream.generate(() -> new Line(random.nextInt() | 1, random.nextInt()))
                    .limit(n)
                    .toList();
            var in = memory.upload(Line.TYPE, lines);
            var totals = memory.allocate(Line.TYPE, cut.room());

            cut.aggregates().reduce(compose, in, totals);
            cut.aggregates().exclusiveScan(compose, in, in);

            assertEquals(
                cut.reduce(lines::get, SAME, OwnTypesTest::andThen),
                totals.slice(0, cut.count()).toList());
            assertEquals(cut.scan(lines::get, SAME, OwnTypesTest::andThen, true), in.toList());
          });
    }
  }

  /** With 256 elements to a tile, there are more tiles than one look back covers. */
  @KernelTest
  void largeAndPaddedStructsAreReducedSelectedAndSorted(Device gpu) {
    Trials.run(
        gpu,
        "wide",
        List.of(9000),
        (algorithms, memory, n, random) -> {
          OwnTypes mine = memory.own(OwnTypes.load(gpu));
          int[] tags = random.ints(n, 0, 4).toArray();
          var in =
              memory.upload(
                  Wide.TYPE,
                  IntStream.range(0, n)
                      .mapToObj(
                          i ->
                              new Wide(
                                  (byte) tags[i],
                                  DoubleStream.generate(() -> i).limit(14).toArray()))
                      .toList());
          var total = memory.allocate(Wide.TYPE, 1);
          var parted = memory.allocate(Wide.TYPE, n);
          var count = memory.allocateLongs(1);

          algorithms.reduce(Operator.of(mine.total()), in, total);
          algorithms.partition(
              in, Filter.of(mine.listed(), memory.upload(new byte[] {1, 0, 1, 0})), parted, count);
          algorithms.sortByKey(memory.upload(tags), in);

          assertThat(total.get(0).sums()).containsOnly(n * (n - 1.0) / 2);
          assertArrayEquals(
              Column.sorted(0, n, Comparator.comparingInt(i -> tags[i] % 2)), origins(parted));
          assertArrayEquals(
              Column.sorted(0, n, Comparator.comparingInt(i -> tags[i])), origins(in));
        });
  }

  private static long[] origins(DeviceArray.Of<Wide> array) {
    return array.toList().stream().mapToLong(it -> (long) it.sums()[13]).toArray();
  }

  @KernelTest
  void anOperatorOnBytes(Device gpu) {
    Trials.run(
        gpu,
        "bytes",
        List.of(8000),
        (algorithms, memory, n, random) -> {
          Column column = Column.random(Scalar.BYTE, n, random);
          var out = memory.allocateBytes(1);

          algorithms.reduce(
              Operator.of(memory.own(OwnTypes.load(gpu)).parity()), column.upload(memory), out);

          assertEquals(Arrays.stream(column.bits).reduce(0, (a, b) -> a ^ b), out.toArray()[0]);
        });
  }
}
