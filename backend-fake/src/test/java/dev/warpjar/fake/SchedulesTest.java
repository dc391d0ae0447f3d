package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Troubles;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Work is deferred as far as its order allows, and a missing wait is found. */
class SchedulesTest {
  private static final Launch BLOCK = Launch.of(1, 64);

  private final FakeBackend fake = new FakeBackend();
  private final Device device = Device.open(fake);
  private final Troubles kernels = Troubles.load(device);
  private final DeviceStream first = device.newStream();
  private final DeviceStream second = device.newStream();
  private final DeviceArray.OfInt data = device.upload(new int[128]);

  @AfterEach
  void close() {
    device.close();
  }

  @Test
  void aKernelThatLacksAWaitRunsTooEarly() {
    data.fill(5, first);
    kernels.increment(BLOCK.on(second), data);
    second.synchronize();

    assertThat(data.toArray()).containsOnly(5);
    assertThat(fake.findings()).singleElement().returns(Kind.MISSING_WAIT, Finding::kind);
    assertThat(fake.findings().getFirst().message()).contains("a fill", "kernel increment");
  }

  @Test
  void aMissingWaitIsFoundWhenTheOrderHappensToBeRight() {
    kernels.increment(BLOCK.on(first), data);
    kernels.increment(BLOCK.on(second), data);
    first.synchronize();
    second.synchronize();

    assertThat(fake.findings())
        .isNotEmpty()
        .allMatch(finding -> finding.kind() == Kind.MISSING_WAIT);
    assertThat(fake.findings().getFirst().message())
        .contains("thread (0,0,0)", "offset 0 of array data");
  }

  @Test
  void anEventOrTheHostOrdersStreams() {
    data.fill(5, first);
    second.waitFor(first.record());
    kernels.increment(BLOCK.on(second), data);
    second.synchronize();
    kernels.increment(BLOCK.on(first), data);

    assertThat(data.slice(0, 64).toArray()).containsOnly(7);
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void streamsMayUseDifferentPartsOfOneArray() {
    kernels.increment(BLOCK.on(first), data.slice(0, 64));
    kernels.increment(BLOCK.on(second), data.slice(64, 64));

    assertThat(data.toArray()).containsOnly(1);
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void aKernelMayWaitForAFlagThatAnotherStreamSets() {
    kernels.await_flag(Launch.of(1, 1).on(first), data);
    assertThat(first.isIdle()).isFalse();

    data.slice(2, 1).fill(9, second);
    data.slice(0, 1).fill(1, second);
    first.synchronize();

    assertThat(data.slice(0, 3).toArray()).containsExactly(1, 9, 9);
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void anAsyncCopyLandsOnlyWhenItIsAwaited() {
    kernels.skip_async_wait(BLOCK, data);

    assertThat(data.slice(0, 64).toArray()).containsOnly(5);
    assertThat(fake.findings()).map(Finding::kind).containsExactly(Kind.UNINITIALIZED_READ);
  }

  @Test
  void aSeedFixesTheOrderOfWarpsBlocksAndStreams() {
    assertThat(tickets(1)).isEqualTo(tickets(1)).isNotEqualTo(tickets(2));
  }

  private static int[] tickets(long seed) {
    try (Device seeded = Device.open(FakeBackend.builder().seed(seed).build())) {
      var order = seeded.upload(new int[1 + 2 * 6 * 128]);
      Troubles troubles = Troubles.load(seeded);
      troubles.take_tickets(Launch.of(6, 128).on(seeded.newStream()), order);
      troubles.take_tickets(Launch.of(6, 128).on(seeded.newStream()), order);
      return order.toArray();
    }
  }
}
