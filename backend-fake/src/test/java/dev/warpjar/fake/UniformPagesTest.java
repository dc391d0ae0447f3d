package dev.warpjar.fake;

import static dev.warpjar.fake.DriverFixture.INCREMENT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that only fills and copies have used take no room, and behave like any other. */
class UniformPagesTest {
  private static final int PAGE = 1 << 16;

  private final DriverFixture gpu = new DriverFixture();

  private void copy(long stream, long destination, long source, long bytes) {
    gpu.driver.copyOnDevice(gpu.context, stream, destination, source, bytes);
  }

  @Test
  void arraysFarLargerThanTheHeapAreFilledAndCopied() {
    long bytes = 33L << 30;
    long source = gpu.allocate(bytes);
    long destination = gpu.allocate(bytes);
    long spot = 5L << 30;
    gpu.fillInts(gpu.stream, source, 7, bytes / 4);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 1, source + spot);
    copy(gpu.stream, destination, source + 4, bytes - 4);

    assertThat(gpu.ints(destination + spot - 8, 3)).containsExactly(7, 8, 7);
    assertThat(gpu.ints(destination + bytes - 8, 1)).containsExactly(7);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void fillsAndCopiesAgreeWithPlainArrays(boolean checks) {
    SplittableRandom random = new SplittableRandom(1);
    DriverFixture device = new DriverFixture(FakeBackend.builder().checks(checks));
    int size = 8 * PAGE + 24;
    for (int round = 0; round < 40; round++) {
      long[] arrays = {device.allocate(size), device.allocate(size)};
      byte[][] expected = new byte[2][size];
      for (int i = 0; i < size; i++) {
        expected[0][i] = expected[1][i] = (byte) (i % 2 == 0 ? 0xFB : 0x7F);
      }
      for (int step = 0; step < 5; step++) {
        int to = random.nextInt(2);
        int start = random.nextInt(3) * PAGE + random.nextInt(2) * random.nextInt(PAGE);
        int bytes = random.nextInt(8, size - start + 1);
        if (random.nextBoolean()) {
          int element = 1 << random.nextInt(4);
          long bits = random.nextLong();
          start &= -element;
          device.driver.fill(
              device.context, device.stream, arrays[to] + start, bits, element, bytes / element);
          for (int i = 0; i < (bytes & -element); i++) {
            expected[to][start + i] = (byte) (bits >>> (i % element * 8));
          }
        } else {
          int from = random.nextInt(size - bytes + 1);
          device.driver.copyOnDevice(
              device.context, device.stream, arrays[to] + start, arrays[1 - to] + from, bytes);
          System.arraycopy(expected[1 - to], from, expected[to], start, bytes);
        }
      }
      for (int i = 0; i < 2; i++) {
        byte[] actual = device.download(arrays[i], size).toArray(JAVA_BYTE);
        assertThat(Arrays.mismatch(actual, expected[i])).as("round %d", round).isEqualTo(-1);
        device.driver.free(device.context, arrays[i]);
      }
    }
  }

  @Test
  void aCopyOfUnwrittenPagesStaysUnwritten() {
    long destination = gpu.allocate(PAGE);
    gpu.fillInts(gpu.stream, destination, 1, PAGE / 4);
    copy(gpu.stream, destination, gpu.allocate(PAGE), PAGE);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 1, destination);
    gpu.await(gpu.stream);

    assertThat(gpu.findingKinds()).containsExactly(Kind.UNINITIALIZED_READ);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fill", "kernel", "copy"})
  void onlyAWriteConflictsWithACopyOnAnotherStream(String second) {
    long other = gpu.newStream();
    long array = gpu.allocate(PAGE);
    gpu.fillInts(gpu.stream, array, 1, PAGE / 4);
    gpu.order(gpu.stream, other);
    copy(gpu.stream, gpu.allocate(PAGE), array, PAGE);
    switch (second) {
      case "fill" -> gpu.fillInts(other, array, 2, PAGE / 4);
      case "kernel" -> gpu.launch(other, gpu.kernel(INCREMENT), 1, array);
      default -> copy(other, gpu.allocate(PAGE), array, PAGE);
    }
    gpu.await(gpu.stream);
    gpu.await(other);

    assertThat(gpu.findingKinds())
        .hasSize(second.equals("copy") ? 0 : 1)
        .allMatch(Kind.MISSING_WAIT::equals);
  }
}
