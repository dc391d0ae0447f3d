package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.junit.KernelTest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class SelectionTest {
  private static final List<Integer> LENGTHS = List.of(0, 1, 6144, 13_001);
  private static final List<Scalar> WIDTHS =
      List.of(Scalar.BYTE, Scalar.HALF, Scalar.INT, Scalar.DOUBLE);

  @KernelTest(strict = true)
  void flagsSelectAndPartition(Device gpu) {
    for (Scalar type : WIDTHS) {
      Trials.run(
          gpu,
          type,
          LENGTHS,
          (algorithms, memory, n, random) -> {
            int share = random.nextInt(4);
            Column flags =
                new Column(
                    Scalar.BYTE,
                    random
                        .longs(n)
                        .map(it -> Math.floorMod(it, 3) < share ? it >> 8 | 2 : 0)
                        .toArray());
            DeviceArray.OfByte marks = flags.upload(memory).asBytes();
            Column column = Column.random(type, n, random);
            DeviceArray in = column.upload(memory);
            DeviceArray selected = Column.allocate(memory, type, n);
            DeviceArray parted = Column.allocate(memory, type, n);
            DeviceArray positions =
                Column.allocate(memory, random.nextBoolean() ? Scalar.INT : Scalar.LONG, n);
            var count = memory.allocateLongs(1);

            long kept = algorithms.select(in, marks, selected);
            algorithms.partition(in, marks, parted, count);

            long[] expected =
                LongStream.range(0, n).filter(i -> flags.bits[(int) i] != 0).toArray();
            assertArrayEquals(column.at(expected), Column.read(selected.slice(0, kept)).bits);
            assertArrayEquals(
                expected,
                Column.read(positions.slice(0, algorithms.selectPositions(marks, positions))).bits);
            assertThat(count.toArray()).containsExactly(expected.length);
            assertArrayEquals(
                column.at(Column.sorted(0, n, Comparator.comparing(i -> flags.bits[i] == 0))),
                Column.read(parted).bits);
          });
    }
  }

  @KernelTest(strict = true)
  void runsAreFoundAndCounted(Device gpu) {
    for (Scalar type : WIDTHS) {
      Trials.run(
          gpu,
          type,
          LENGTHS,
          (algorithms, memory, n, random) -> {
            Column column = Column.random(type, n, random);
            for (int i = 1; i < n; i++) {
              column.bits[i] =
                  random.nextInt(i < 8000 ? 5000 : 3) > 0 ? column.bits[i - 1] : column.bits[i];
            }
            DeviceArray in = column.upload(memory);
            DeviceArray firsts = Column.allocate(memory, type, n);
            DeviceArray again = Column.allocate(memory, type, n);
            var lengths = memory.allocateLongs(n);
            var count = memory.allocateLongs(1);

            long runs = algorithms.unique(in, firsts);
            algorithms.runLengths(in, again, lengths, count);

            long[] starts =
                IntStream.range(0, n)
                    .filter(i -> i == 0 || column.bits[i] != column.bits[i - 1])
                    .asLongStream()
                    .toArray();
            assertArrayEquals(column.at(starts), Column.read(firsts.slice(0, runs)).bits);
            assertArrayEquals(
                column.at(starts), Column.read(again.slice(0, count.toArray()[0])).bits);
            assertArrayEquals(
                IntStream.range(0, starts.length)
                    .mapToLong(i -> (i + 1 < runs ? starts[i + 1] : n) - starts[i])
                    .toArray(),
                lengths.slice(0, runs).toArray());
          });
    }
  }

  @KernelTest(strict = true)
  void gatherGivesZerosForWhatIsNotThere(Device gpu) {
    for (Scalar type : WIDTHS) {
      Trials.run(
          gpu,
          type,
          List.of(0, 1, 300),
          (algorithms, memory, n, random) -> {
            Column column = Column.random(type, n, random);
            Column positions =
                new Column(
                    n == 1 ? Scalar.LONG : Scalar.INT,
                    random.longs(2L * n + 1, -2, n + 2).toArray());
            DeviceArray out = Column.allocate(memory, type, positions.bits.length);

            algorithms.gather(column.upload(memory), positions.upload(memory), out);

            assertArrayEquals(
                Arrays.stream(positions.bits)
                    .map(i -> i >= 0 && i < n ? column.bits[(int) i] : 0)
                    .toArray(),
                Column.read(out).bits);
          });
    }
  }

  @KernelTest(strict = true)
  void histogramsCountWhatIsInRange(Device gpu) {
    for (Scalar type : Scalar.values()) {
      Trials.run(
          gpu,
          type,
          List.of(0, 5000, 5001),
          (algorithms, memory, n, random) -> {
            int bins = n % 2 == 0 ? 7 : 9000;
            Column column =
                Column.of(
                    type,
                    random
                        .doubles(n, -120, 120)
                        .map(it -> it > 119 && type.isFloating() ? Double.NaN : it));
            var counts = memory.allocateLongs(bins);

            algorithms.histogram(column.upload(memory), -100, 110, counts);

            long[] expected = new long[bins];
            Arrays.stream(column.values())
                .filter(it -> it >= -100 && it < 110)
                .forEach(it -> expected[(int) ((it + 100) * bins / 210)]++);
            assertArrayEquals(expected, counts.toArray());
          });
    }
  }

  @KernelTest
  void unsignedBytesHaveBinsUpTo255(Device gpu) {
    try (Algorithms algorithms = Algorithms.open(gpu);
        var memory = gpu.newScope()) {
      var counts = memory.allocateLongs(2);

      algorithms.unsigned().histogram(memory.upload(new byte[] {-1, -128, 127}), 0, 256, counts);

      assertThat(counts.toArray()).containsExactly(1, 2);
    }
  }
}
