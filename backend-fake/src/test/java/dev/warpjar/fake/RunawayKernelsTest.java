package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Troubles;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.spi.DeviceAttribute;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No kernel hangs or crashes the JVM. */
class RunawayKernelsTest {
  private static Finding faultOf(FakeBackend fake, String kernel, Launch launch, int first) {
    try (Device device = Device.open(fake)) {
      var data = device.allocateInts(64);
      data.fill(first);
      device.load(Troubles.AREA).kernel(kernel).launch(launch, data);
      assertThatThrownBy(device::synchronize).isInstanceOf(DeviceFaultException.class);
    }
    assertThat(fake.findings()).hasSize(1);
    return fake.findings().getFirst();
  }

  @ParameterizedTest
  @CsvSource({
    "barrier_against_shuffle, DEADLOCK, waits in shfl.sync",
    "barrier_short_of_threads, DEADLOCK, waits in bar.sync",
    "recurse_for_ever, STACK_OVERFLOW, called by call.uni",
    "atomic_on_local, ILLEGAL_INSTRUCTION, only on global and shared memory",
    "fetch_texture, UNSUPPORTED, has no textures",
    "call_wild_pointer, ILLEGAL_INSTRUCTION, no function"
  })
  void stopAtOnce(String kernel, Kind kind, String words) {
    Finding finding = faultOf(new FakeBackend(), kernel, Launch.of(1, 64), 1);

    assertThat(finding.kind()).isEqualTo(kind);
    assertThat(finding.message()).contains(words, "troubles.cu");
  }

  @Test
  void anEndlessLoopMeetsTheTimeLimit() {
    FakeBackend fake = FakeBackend.builder().timeLimit(Duration.ofMillis(100)).build();

    assertThat(faultOf(fake, "count_for_ever", Launch.of(4, 64), 0).kind())
        .isEqualTo(Kind.TIME_LIMIT);
  }

  /** A turn of this kernel would clear 100 GB of fresh memory. */
  @Test
  void verySlowStepsMeetTheTimeLimitWithinATurn() {
    FakeBackend fake = FakeBackend.builder().timeLimit(Duration.ofMillis(1)).build();

    Finding finding = faultOf(fake, "allocate_for_ever", Launch.of(1, 1024), 0);

    assertThat(finding.kind()).isEqualTo(Kind.TIME_LIMIT);
  }

  @Test
  void blocksThatWaitForBlocksWithoutRoomAreADeadlock() {
    DeviceProfile tiny = DeviceProfile.H100.with(DeviceAttribute.MULTIPROCESSOR_COUNT, 1);
    FakeBackend fake = FakeBackend.builder().profile(tiny).threads(1).build();

    Finding finding = faultOf(fake, "barrier_of_all_blocks", Launch.of(5, 1024), 0);

    assertThat(finding.kind()).isEqualTo(Kind.DEADLOCK);
    assertThat(finding.message()).contains("3 blocks find no room");
  }

  @Test
  void blocksThatWaitForEachOtherRunWhenTheyFit() {
    try (Device device = Device.open(new FakeBackend())) {
      var data = device.upload(new int[1]);
      Troubles.load(device).barrier_of_all_blocks(Launch.of(200, 32), data);

      assertThat(data.toArray()).containsExactly(200);
    }
  }

  @Test
  void anUnsupportedInstructionThatNoThreadReachesIsHarmless() {
    try (Device device = Device.open(new FakeBackend())) {
      var data = device.upload(new int[] {0, 3});
      Troubles.load(device).fetch_texture(Launch.of(1, 1), data);

      assertThat(data.toArray()).containsExactly(0, 3);
    }
  }
}
