package dev.warpjar.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.junit.KernelTest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class SortTest {
  private static final List<Integer> LENGTHS = List.of(0, 1, 1024, 1025, 2048, 2049, 9216, 9300);

  @KernelTest(strict = true)
  void keysSortAsInJava(Device gpu) {
    for (Scalar type : Column.KEYS) {
      Trials.run(
          gpu,
          type,
          LENGTHS,
          (algorithms, memory, n, random) -> {
            boolean isUnsigned = random.nextBoolean();
            boolean isDescending = random.nextBoolean();
            Column keys = Column.random(type, n, random);
            DeviceArray in = keys.upload(memory);
            DeviceArray out = random.nextBoolean() ? in : Column.allocate(memory, type, n);
            Algorithms view = isUnsigned ? algorithms.unsigned() : algorithms;

            (isDescending ? view.descending() : view).sort(in, out);

            Comparator<Integer> order = keys.order(isUnsigned);
            assertArrayEquals(
                keys.at(Column.sorted(0, n, isDescending ? order.reversed() : order)),
                Column.read(out).bits);
          });
    }
  }

  @KernelTest(strict = true)
  void pairsKeepTheOrderOfEqualKeys(Device gpu) {
    for (Scalar type : List.of(Scalar.BFLOAT16, Scalar.INT, Scalar.DOUBLE)) {
      for (Scalar valueType : List.of(Scalar.SHORT, Scalar.FLOAT, Scalar.LONG)) {
        Trials.run(
            gpu,
            List.of(type, valueType),
            List.of(0, 500, 7700),
            (algorithms, memory, n, random) -> {
              boolean isInPlace = random.nextBoolean();
              Column keys = Column.random(type, n, random);
              Column values = Column.random(valueType, n, random);
              DeviceArray keysIn = keys.upload(memory);
              DeviceArray valuesIn = values.upload(memory);
              DeviceArray keysOut = isInPlace ? keysIn : Column.allocate(memory, type, n);
              DeviceArray valuesOut = isInPlace ? valuesIn : Column.allocate(memory, valueType, n);

              algorithms.descending().sortByKey(keysIn, valuesIn, keysOut, valuesOut);

              long[] order = Column.sorted(0, n, keys.order(false).reversed());
              assertArrayEquals(keys.at(order), Column.read(keysOut).bits);
              assertArrayEquals(values.at(order), Column.read(valuesOut).bits);
            });
      }
    }
  }

  @KernelTest(strict = true)
  void thePermutationLeavesTheKeys(Device gpu) {
    for (Scalar type : List.of(Scalar.HALF, Scalar.FLOAT, Scalar.LONG)) {
      Trials.run(
          gpu,
          type,
          List.of(0, 100, 101, 4000, 4001),
          (algorithms, memory, n, random) -> {
            Column keys = Column.random(type, n, random);
            DeviceArray in = keys.upload(memory);
            DeviceArray positions =
                Column.allocate(memory, n % 2 == 0 ? Scalar.INT : Scalar.LONG, n);

            algorithms.argSort(in, positions);

            assertArrayEquals(Column.sorted(0, n, keys.order(false)), Column.read(positions).bits);
            assertArrayEquals(keys.bits, Column.read(in).bits);
          });
    }
  }

  @KernelTest
  void everyHalfKeepsItsBitsAndEveryNanIsLast(Device gpu) {
    Trials.run(
        gpu,
        "halves",
        List.of(1 << 16),
        (algorithms, memory, n, _) -> {
          Column keys = new Column(Scalar.HALF, LongStream.range(0, n).toArray());
          DeviceArray array = keys.upload(memory);

          algorithms.sort(array);

          Column sorted = Column.read(array);
          assertArrayEquals(Arrays.stream(keys.values()).sorted().toArray(), sorted.values());
          assertArrayEquals(
              Arrays.stream(keys.bits).sorted().toArray(),
              Arrays.stream(sorted.bits).sorted().toArray());
        });
  }

  @KernelTest(strict = true)
  void theBestOfARowAreTheFirstOfItsSort(Device gpu) {
    for (Scalar type : List.of(Scalar.BFLOAT16, Scalar.INT, Scalar.FLOAT, Scalar.DOUBLE)) {
      Trials.run(
          gpu,
          type,
          List.of(1, 70, 1500, 17_000),
          (algorithms, memory, columns, random) -> {
            int rows = columns > 5000 ? 2 : 3;
            int k = Math.min(columns, type == Scalar.INT ? 1024 : 1 + random.nextInt(60));
            boolean isTop = random.nextBoolean();
            Column column =
                type == Scalar.FLOAT
                    ? Column.of(
                        type,
                        IntStream.range(0, rows * columns)
                            .mapToDouble(i -> isTop ? i / 3 : -i / 3)) // Each beats all before it.
                    : Column.random(type, rows * columns, random);
            DeviceArray values = Column.allocate(memory, type, (long) rows * k);
            DeviceArray positions =
                Column.allocate(
                    memory, random.nextBoolean() ? Scalar.INT : Scalar.LONG, (long) rows * k);

            if (isTop) {
              algorithms.topK(column.upload(memory), columns, k, values, positions);
            } else {
              algorithms.bottomK(column.upload(memory), columns, k, values, positions);
            }

            Comparator<Integer> order =
                isTop ? column.order(false).reversed() : column.order(false);
            long[] best =
                IntStream.range(0, rows)
                    .boxed()
                    .flatMapToLong(
                        row ->
                            Arrays.stream(
                                Column.sorted(row * columns, (row + 1) * columns, order), 0, k))
                    .toArray();
            assertArrayEquals(column.at(best), Column.read(values).bits);
            assertArrayEquals(
                Arrays.stream(best).map(i -> i % columns).toArray(), Column.read(positions).bits);
          });
    }
  }
}
