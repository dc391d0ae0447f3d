package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.Launch;
import dev.warpjar.model.DeviceFaultException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SeveralDevicesTest {
  private final FakeBackend fake = FakeBackend.builder().devices(2).build();
  @AutoClose private final Device first = Device.open(fake);

  @AutoClose
  private final Device second =
      Device.open(fake, DeviceOptions.DEFAULT.withUuid(Device.list(fake).get(1).uuid()));

  @Test
  void aCopyBetweenDevicesFollowsTheWorkOnBoth() {
    var source = first.allocateInts(3);
    var destination = second.allocateInts(3);
    source.fill(7, first.newStream());
    destination.fill(1, second.newStream());

    source.copyTo(destination);
    source.close();

    assertThat(destination.toArray()).containsExactly(7, 7, 7);
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void aCopyBetweenBackendsGoesThroughTheHost() {
    try (Device other = Device.open(new FakeBackend())) {
      var destination = other.allocateInts(2);
      first.upload(new int[] {4, 5}).copyTo(destination);
      assertThat(destination.toArray()).containsExactly(4, 5);
    }
  }

  @Test
  void aFaultStaysOnItsDevice() {
    String ptx = ".version 8.0 .target sm_75 .address_size 64 .visible .entry stop() { trap; }";
    first.loadPtx(ptx).kernel("stop").launch(Launch.of(1, 1));

    assertThatExceptionOfType(DeviceFaultException.class).isThrownBy(first::synchronize);
    assertThat(second.upload(new int[] {6}).toArray()).containsExactly(6);
  }
}
