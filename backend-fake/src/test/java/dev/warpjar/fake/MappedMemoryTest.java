package dev.warpjar.fake;

import static dev.warpjar.fake.DriverFixture.INCREMENT;
import static dev.warpjar.fake.DriverFixture.assertRefused;
import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.LAUNCH_TIMEOUT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.spi.MappedMemory;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappedMemoryTest {
  /** Sets int 1, waits for int 0, and then copies int 2 to int 3. */
  private static final String HANDSHAKE =
      """
      st.volatile.global.u32 [address+4], 1;
      again:
      ld.volatile.global.u32 value, [address];
      setp.eq.u32 p, value, 0;
      @p bra again;
      ld.global.u32 value, [address+8];
      st.global.u32 [address+12], value;
      """;

  private record Buffer(DriverFixture gpu, MemorySegment host, long address) {
    static Buffer of(FakeBackend.Builder settings, int... values) {
      DriverFixture gpu = new DriverFixture(settings);
      MemorySegment host = gpu.driver.allocatePinned(gpu.context, 4L * values.length);
      host.copyFrom(MemorySegment.ofArray(values));
      return new Buffer(
          gpu, host, gpu.feature(MappedMemory.class).deviceAddress(gpu.context, host));
    }

    static Buffer of(int... values) {
      return of(FakeBackend.builder(), values);
    }

    void launch(String body, int threads) {
      gpu.launch(gpu.stream, gpu.kernel(body), threads, address);
    }

    int[] await() {
      gpu.await(gpu.stream);
      return host.toArray(JAVA_INT);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void kernelsAndTheHostTakeTurns(boolean checks) {
    Buffer buffer = Buffer.of(FakeBackend.builder().checks(checks), 1, 2, 3);
    buffer.launch(INCREMENT, 3);
    assertThat(buffer.await()).containsExactly(2, 3, 4);

    buffer.host.setAtIndex(JAVA_INT, 0, 10);
    buffer.launch("red.global.add.u32 [address], 2;", 64);
    buffer.launch("st.global.u8 [address+5], 1;", 1);
    assertThat(buffer.await()).containsExactly(138, 259, 4);
    assertThat(buffer.address % 256).isZero();
    assertThat(buffer.gpu.fake.findings()).isEmpty();
  }

  @Test
  void fillsAndCopiesWorkInPlaceAcrossPages() {
    int count = 40_000;
    Buffer buffer = Buffer.of(new int[count]);
    DriverFixture gpu = buffer.gpu;
    long array = gpu.allocate(4L * count);
    buffer.host.setAtIndex(JAVA_INT, 0, 5);
    gpu.fillInts(gpu.stream, buffer.address + 4, 9, count - 1);
    gpu.driver.copyOnDevice(gpu.context, gpu.stream, array, buffer.address, 4L * count);
    assertThat(gpu.ints(array, count)).startsWith(5, 9).endsWith(9).isEqualTo(buffer.await());

    gpu.fillInts(gpu.stream, array, 3, count);
    gpu.driver.copyOnDevice(gpu.context, gpu.stream, buffer.address, array, 4L * count);
    assertThat(buffer.await()).containsOnly(3);
  }

  @Test
  void anOverrunIsFound() {
    Buffer buffer = Buffer.of(1, 2, 3);
    buffer.launch(INCREMENT, 4);

    assertRefused(ILLEGAL_ADDRESS, buffer::await);
    assertThat(buffer.gpu.firstFinding()).contains("offset 12 of pinned buffer data (12 bytes)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kernel", "fill", "upload"})
  void aUseAfterFreeIsFound(String user) {
    Buffer buffer = Buffer.of(1);
    DriverFixture gpu = buffer.gpu;
    switch (user) {
      case "kernel" -> buffer.launch(INCREMENT, 1);
      case "fill" -> gpu.fillInts(gpu.stream, buffer.address, 1, 1);
      default ->
          gpu.driver.copyToDevice(gpu.context, gpu.stream, gpu.allocate(4), buffer.host, 0, 4);
    }
    gpu.driver.freePinned(gpu.context, buffer.host);

    assertRefused(
        INVALID_VALUE,
        () -> gpu.feature(MappedMemory.class).deviceAddress(gpu.context, buffer.host));
    assertRefused(ILLEGAL_ADDRESS, () -> gpu.await(gpu.stream));
    assertThat(gpu.findingKinds()).containsExactly(Kind.USE_AFTER_FREE);
    assertThat(gpu.firstFinding()).contains("pinned buffer");
  }

  @Test
  void anUploadOfWhatAKernelWritesNeedsAWait() {
    Buffer buffer = Buffer.of(1);
    DriverFixture gpu = buffer.gpu;
    long other = gpu.newStream();
    buffer.launch(INCREMENT, 1);
    gpu.driver.copyToDevice(gpu.context, other, gpu.allocate(4), buffer.host, 0, 4);
    gpu.await(other);
    gpu.await(gpu.stream);

    assertThat(gpu.findingKinds()).containsOnly(Kind.MISSING_WAIT);
  }

  @Test
  void aRunningKernelAndTheHostSeeEachOthersWrites() {
    Buffer buffer = Buffer.of(0, 0, 0, 0);
    buffer.launch(HANDSHAKE, 1);
    while (buffer.host.getAtIndex(JAVA_INT, 1) == 0) {
      assertThat(buffer.gpu.driver.isStreamDone(buffer.gpu.context, buffer.gpu.stream)).isFalse();
    }
    buffer.host.setAtIndex(JAVA_INT, 2, 42);
    buffer.host.setAtIndex(JAVA_INT, 0, 1);

    assertThat(buffer.await()).containsExactly(1, 1, 42, 42);
    assertThat(buffer.gpu.fake.findings()).isEmpty();
  }

  /** The same loop on device memory is a deadlock at the limit. */
  @Test
  void waitingForTheHostIsNoDeadlock() {
    Buffer buffer = Buffer.of(FakeBackend.builder().timeLimit(Duration.ofMillis(300)), 0, 0, 0, 0);
    buffer.launch(HANDSHAKE, 1);

    assertRefused(LAUNCH_TIMEOUT, buffer::await);
    assertThat(buffer.gpu.findingKinds()).containsExactly(Kind.TIME_LIMIT);
  }
}
