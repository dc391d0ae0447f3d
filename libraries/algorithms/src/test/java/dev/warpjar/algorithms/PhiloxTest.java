package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.algorithms.kernels.OwnTypes;
import dev.warpjar.junit.KernelTest;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;

class PhiloxTest {
  /** The known answers of Random123, by D. E. Shaw Research: a counter, a key and the words. */
  private static final int[][] PUBLISHED = {
    {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
    {-1, -1, -1, -1, -1, -1, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
    {
      0x243f6a88,
      0x85a308d3,
      0x13198a2e,
      0x03707344,
      0xa4093822,
      0x299f31d0,
      0xd16cfe09,
      0x94fdcceb,
      0x5001e420,
      0x24126ea1
    }
  };

  private static long pair(int[] words, int at) {
    return ((long) words[at + 1] << 32) | Integer.toUnsignedLong(words[at]);
  }

  @KernelTest
  void javaAndKernelsGiveThePublishedAnswers(Device gpu) {
    try (OwnTypes kernels = OwnTypes.load(gpu);
        var out = gpu.allocateInts(4)) {
      for (int[] row : PUBLISHED) {
        int[] words = new int[4];
        Philox.scramble(pair(row, 0), pair(row, 2), pair(row, 4), words);
        kernels.scramble(Launch.of(1, 1), row[0], row[1], row[2], row[3], row[4], row[5], out);

        assertThat(words).isEqualTo(Arrays.copyOfRange(row, 6, 10)).isEqualTo(out.toArray());
      }
    }
    assertThat(new Philox(0).ints(4).toArray()).isEqualTo(Arrays.copyOfRange(PUBLISHED[0], 6, 10));
  }

  @KernelTest
  void aKernelsStreamsAreJavas(Device gpu) {
    try (OwnTypes kernels = OwnTypes.load(gpu);
        var words = gpu.allocateInts(18);
        var normals = gpu.allocateDoubles(3)) {
      long position = (1L << 34) - 3;
      kernels.draw(Launch.of(1, 3), -7, position, words, normals);

      for (int stream = 0; stream < 3; stream++) {
        Philox random = new Philox(-7, stream);
        random.skip(position);
        assertThat(words.slice(6L * stream, 6).toArray()).isEqualTo(random.ints(6).toArray());
        assertThat(normals.toArray()[stream]).isCloseTo(random.nextGaussian(), within(1e-12));
      }
    }
  }

  @KernelTest(strict = true)
  void fillsContinueOneStream(Device gpu) {
    Trials.run(
        gpu,
        "fills",
        List.of(0, 1027),
        (algorithms, memory, n, _) -> {
          Philox random = new Philox(42);
          Philox reference = new Philox(42);
          for (Scalar type : EnumSet.range(Scalar.INT, Scalar.DOUBLE)) {
            DeviceArray out = Column.allocate(memory, type, n);

            algorithms.fillUniform(out, random);

            Column found = Column.read(out);
            for (int i = 0; i < n; i++) {
              switch (type) {
                case INT -> assertEquals(reference.nextInt(), found.bits[i]);
                case LONG -> assertEquals(reference.nextLong(), found.bits[i]);
                case FLOAT -> assertEquals(reference.nextFloat(), found.value(i));
                case DOUBLE -> assertEquals(reference.nextDouble(), found.value(i));
                default ->
                    assertThat(reference.nextFloat() - found.value(i)).isBetween(0.0, 0x1p-8);
              }
            }
          }
        });
  }

  @KernelTest(strict = true)
  void normalValuesHaveTheRightMoments(Device gpu) {
    for (Scalar type : EnumSet.range(Scalar.HALF, Scalar.DOUBLE)) {
      Trials.run(
          gpu,
          type,
          List.of(20_000),
          (algorithms, memory, n, _) -> {
            DeviceArray out = Column.allocate(memory, type, n);

            algorithms.fillNormal(out, new Philox(n, type.bytes));

            double[] values = Column.read(out).values();
            assertEquals(0, Arrays.stream(values).sum() / n, 0.03);
            assertEquals(1, Arrays.stream(values).map(it -> it * it).sum() / n, 0.04);
            assertEquals(3, Arrays.stream(values).map(it -> it * it * it * it).sum() / n, 0.3);
          });
    }
  }
}
