package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.RowCopies;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest {
  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4096, 131_072, 131_073, 1_000_003, 2_097_152, 20_000_001})
  void everySizeArrivesWholeThroughFewBuffers(int length) {
    byte[] bytes = noise(length);
    assertThat(Arrays.mismatch(f.gpu.upload(bytes).toArray(), bytes)).isEqualTo(-1);
    assertThat(f.driver.pinnedBuffers()).isBetween(1, 9);
  }

  @Test
  void aConfinedSegmentIsCopiedByItsOwnThread() {
    byte[] bytes = noise(9 << 20);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment back = arena.allocate(bytes.length);
      f.gpu.upload(arena.allocateFrom(JAVA_BYTE, bytes)).copyTo(back);
      assertThat(back.mismatch(MemorySegment.ofArray(bytes))).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 2, 5, 4", "1, 7, 7, 9", "2, 300001, 300005, 300002", "3000, 1000, 1001, 1003"})
  void rowsTouchOnlyThemselves(int count, int length, int stride, int hostStride) {
    byte[] host = noise(count * hostStride);
    byte[] onDevice = new byte[count * stride];
    byte[] onHost = new byte[host.length];
    for (int row = 0; row < count; row++) {
      System.arraycopy(host, row * hostStride, onDevice, row * stride, length);
      System.arraycopy(host, row * hostStride, onHost, row * hostStride, length);
    }
    var array = f.gpu.upload(new byte[onDevice.length]);
    DeviceRows rows = array.rows(count, length, stride);

    rows.copyFrom(MemorySegment.ofArray(host), hostStride);
    byte[] back = new byte[host.length];
    rows.copyTo(MemorySegment.ofArray(back), hostStride);
    PinnedBuffer pinned = f.gpu.allocatePinned(host.length + 3).slice(3, host.length);
    rows.copyTo(pinned, hostStride, f.gpu.defaultStream());
    pinned.synchronize();

    assertThat(Arrays.mismatch(array.toArray(), onDevice)).isEqualTo(-1);
    assertThat(Arrays.mismatch(back, onHost)).isEqualTo(-1);
    assertThat(pinned.segment().mismatch(MemorySegment.ofArray(onHost))).isEqualTo(-1);
  }

  @Test
  void columnsOfOneMatrixCanBeCopiedUnlessTheyOverlap() {
    var matrix = f.gpu.upload(new int[] {1, 2, 0, 0, 3, 4, 0, 0});
    DeviceStream stream = f.gpu.defaultStream();
    DeviceRows left = matrix.rows(2, 2, 4);
    left.copyTo(matrix.slice(2, 6).rows(2, 2, 4), stream);

    assertThat(matrix.toArray()).containsExactly(1, 2, 1, 2, 3, 4, 3, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> left.copyTo(matrix.slice(1, 7).rows(2, 2, 4), stream))
        .withMessageContaining("overlap");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> matrix.slice(0, 4).copyTo(matrix.slice(3, 4)))
        .withMessageContaining("overlap");
  }

  @Test
  void rowsThatDoNotFitAreRefused() {
    var array = f.gpu.allocateInts(10);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array.rows(3, 3, 4))
        .withMessageContaining("has 10 elements, too few for 3 rows of 3 ints, 4 apart");
    assertThatIllegalArgumentException().isThrownBy(() -> array.rows(2, 3, 2));
    assertThatIllegalArgumentException().isThrownBy(() -> array.rows(3, 1, Long.MAX_VALUE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array.rows(2, 2, 4).copyTo(MemorySegment.ofArray(new int[3]), 2));
  }

  @Test
  void aCopyToAnotherDeviceWaitsForItsSource() {
    byte[] bytes = noise((16 << 20) + 8);
    var source = f.gpu.upload(bytes);
    f.store.launch(Fixture.ONE, source, 0);
    Arrays.fill(bytes, 0, 4, (byte) 0);
    try (Device second =
        Device.open(ManualDriver.backendOf(f.driver), DeviceOptions.DEFAULT.withOrdinal(1))) {
      var destination = second.allocateBytes(bytes.length);
      source.copyTo(destination);
      assertThat(Arrays.mismatch(destination.toArray(), bytes)).isEqualTo(-1);
    }
  }

  @Test
  void narrowFloatsRoundToNearestEven() {
    var halves = f.gpu.allocateHalves(2);
    halves.copyFrom(new float[] {2049, 2051});
    var bfloats = f.gpu.allocateBFloat16s(3);
    bfloats.copyFrom(new float[] {257, 259, Float.intBitsToFloat(0x7f800001)});

    assertThat(halves.toArray()).containsExactly(2048, 2052);
    assertThat(bfloats.toArray()).containsExactly(256, 260, Float.NaN);
    float[] read = new float[3];
    bfloats.copyTo(read);
    assertThat(read).containsExactly(256, 260, Float.NaN);
    assertThatIllegalArgumentException().isThrownBy(() -> bfloats.copyTo(new float[2]));
  }

  @Test
  @SuppressWarnings("restricted")
  void aDriverIsNeverGivenMoreRowsThanItCanCount() {
    long rows = (1L << 31) + 5;
    MemorySegment unbacked = MemorySegment.ofAddress(4096).reinterpret(2 * rows);
    List<String> calls = new ArrayList<>();
    class Counting extends ManualDriver implements RowCopies {
      @Override
      public synchronized MemorySegment allocatePinned(long context, long bytes) {
        return bytes < rows ? super.allocatePinned(context, bytes) : unbacked;
      }

      @Override
      public synchronized void freePinned(long context, MemorySegment pinned) {
        if (!pinned.equals(unbacked)) {
          super.freePinned(context, pinned);
        }
      }

      @Override
      public void copyRowsToDevice(
          long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
        calls.add("%x %x %x".formatted(address, offset, shape.rows()));
      }

      @Override
      public void copyRowsToHost(
          long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
        copyRowsToDevice(context, stream, address, pinned, offset, shape);
      }

      @Override
      public void copyRowsOnDevice(long context, long stream, long to, long from, Shape shape) {
        calls.add("%x %x %x".formatted(to, from, shape.rows()));
      }
    }
    try (var own = new Fixture<>(new Counting());
        PinnedBuffer host = own.gpu.allocatePinned(2 * rows)) {
      DeviceStream stream = own.gpu.defaultStream();
      DeviceRows first = own.gpu.importMemory(0xA00000000L, rows, () -> {}).rows(rows, 1, 1);
      DeviceRows second = own.gpu.importMemory(0xB00000000L, 2 * rows, () -> {}).rows(rows, 1, 2);
      first.copyFrom(host, 2, stream);
      first.copyTo(host, 2, stream);
      second.copyTo(first, stream);
    }
    assertThat(calls)
        .containsExactly(
            "a00000000 0 40000000",
            "a40000000 80000000 40000000",
            "a80000000 100000000 5",
            "a00000000 0 40000000",
            "a40000000 80000000 40000000",
            "a80000000 100000000 5",
            "a00000000 b00000000 40000000",
            "a40000000 b80000000 40000000",
            "a80000000 c00000000 5");
  }

  @Test
  void rowsWhosePitchTheDriverRefusesAreCopiedOneByOne() {
    class Fussy extends ManualDriver implements RowCopies {
      @Override
      public void copyRowsToDevice(
          long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
        throw new AssertionError("No rows come from the host.");
      }

      @Override
      public void copyRowsToHost(
          long context, long stream, long address, MemorySegment pinned, long offset, Shape shape) {
        throw new AssertionError("No rows go to the host.");
      }

      @Override
      public void copyRowsOnDevice(long context, long stream, long to, long from, Shape shape) {
        throw new DriverException(DriverCodes.INVALID_VALUE, "cuMemcpy2DAsync", "");
      }
    }
    try (var own = new Fixture<>(new Fussy())) {
      var from = own.gpu.upload(new int[] {1, 2, 3, 4, 5});
      var to = own.gpu.upload(new int[4]);
      from.rows(2, 2, 3).copyTo(to.rows(2, 2, 2), own.gpu.defaultStream());
      assertThat(to.toArray()).containsExactly(1, 2, 4, 5);
    }
  }
}
