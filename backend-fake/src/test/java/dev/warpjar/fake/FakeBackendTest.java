package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.Libraries;
import dev.warpjar.fake.kernels.Troubles;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.DeviceAttribute;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FakeBackendTest {
  private static String module(String declarations, String body) {
    return ".version 8.0\n.target sm_75\n.address_size 64\n%s\n.entry k() {\n%s\n}"
        .formatted(declarations, body);
  }

  @Test
  void aTestAssertsThatItsKernelIsSound() {
    FakeBackend fake = FakeBackend.builder().profile(DeviceProfile.A100).seed(42).build();
    try (Device gpu = Device.open(fake)) {
      var counts = gpu.upload(new int[256]);
      Troubles.load(gpu).increment(Launch.over(256), counts);
      assertThat(counts.toArray()).containsOnly(1);
    }
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void printsAsCDoes() {
    StringBuilder printed = new StringBuilder();
    try (Device device = Device.open(FakeBackend.builder().output(printed::append).build())) {
      var result = device.allocateInts(1);
      Troubles.load(device).print(Launch.of(1, 1), result);

      assertThat(result.toArray()).containsExactly(8);
      assertThat(printed).hasToString("-7  |000|0x10000000000|x|wa|   0.2|1e-05|100%|é\n");
    }
  }

  @Test
  void printfTakesAtMost32Arguments() {
    StringBuilder printed = new StringBuilder();
    try (Device device = Device.open(FakeBackend.builder().output(printed::append).build())) {
      Troubles.load(device).print_33_arguments(Launch.of(1, 1), device.allocateInts(1));
      device.synchronize();

      assertThat(printed).hasToString("1".repeat(32) + "%d");
    }
  }

  @Test
  void aProfileSetsTheCaps() {
    DeviceProfile small =
        DeviceProfile.of(PtxTier.parse("sm_86"))
            .withMemoryBytes(1 << 20)
            .with(DeviceAttribute.MULTIPROCESSOR_COUNT, 3);
    try (Device device = Device.open(FakeBackend.builder().profile(small).build())) {
      assertThat(device.caps().capability()).hasToString("8.6");
      assertThat(device.caps().multiprocessorCount()).isEqualTo(3);
      assertThatThrownBy(() -> device.allocateBytes(2 << 20))
          .isInstanceOf(DeviceOutOfMemoryException.class);
    }
    assertThat(DeviceProfile.of(PtxTier.parse("sm_90a"))).isSameAs(DeviceProfile.H100);
  }

  @Test
  void eachTierHasItsOwnLimitOfSharedMemory() {
    assertThat(Stream.of(75, 80, 86, 87, 88, 89, 90, 100, 110, 120, 121))
        .map(tier -> DeviceProfile.of(PtxTier.parse("sm_" + tier)))
        .map(profile -> profile.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) >> 10)
        .containsExactly(64, 163, 99, 163, 99, 99, 227, 227, 227, 99, 99);
  }

  @Test
  void aGridSyncInAPlainLaunchIsExplained() {
    try (Device device = Device.open(new FakeBackend())) {
      var words = device.upload(new int[1024]);
      device.load(Libraries.AREA).kernel("groups_grid_sync").launch(Launch.of(2, 64), words, words);
      assertThatThrownBy(device::synchronize).hasMessageContaining("needs a cooperative launch");
    }
  }

  @Test
  void attributesAndOccupancyFollowThePtx() {
    String body = ".shared .b8 tile[40000]; .local .b8 own[24]; st.shared.u8 [tile], 1;";
    try (Device device = Device.open(new FakeBackend())) {
      Kernel kernel = device.loadPtx(module(".const .u32 c[3];", body)).kernel("k");

      assertThat(kernel.attribute(FunctionAttribute.SHARED_SIZE_BYTES)).isEqualTo(40_000);
      assertThat(kernel.attribute(FunctionAttribute.LOCAL_SIZE_BYTES)).isEqualTo(24);
      assertThat(kernel.attribute(FunctionAttribute.CONST_SIZE_BYTES)).isEqualTo(12);
      assertThat(kernel.occupancy(64, 0).blocksPerMultiprocessor()).isEqualTo(5);
    }
  }

  @Test
  void injectedFailuresHitOnlyTheirCall() {
    var fake =
        FakeBackend.builder().failAllocation(2).refuseModule(1).loseDeviceAtLaunch(2).build();
    try (Device device = Device.open(fake)) {
      var data = device.upload(new int[64]);
      assertThatThrownBy(() -> device.allocateInts(1))
          .isInstanceOf(DeviceOutOfMemoryException.class);
      assertThat(device.allocateInts(1).length()).isEqualTo(1);
      assertThatThrownBy(() -> Troubles.load(device)).isInstanceOf(ModuleLoadException.class);
      Troubles.load(device).increment(Launch.of(1, 64), data);
      assertThat(data.toArray()).containsOnly(1);

      Troubles.load(device).increment(Launch.of(1, 64), data);
      assertThatThrownBy(data::toArray).isInstanceOf(DeviceFaultException.class);
    }
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void anOldDriverRefusesNewerPtx() {
    try (Device device =
        Device.open(FakeBackend.builder().driverVersion(new CudaVersion(11, 8)).build())) {
      assertThatThrownBy(() -> device.loadPtx(module("", ""))).hasMessageContaining("12.0");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''| frobnicate;| 'frobnicate'' is no instruction'",
        "''| .reg .u32 %r<2>; mov.u32 %r2, 0;| %r2 is not declared",
        "''| bra nowhere;| nowhere is not declared",
        ".extern .func f();| call f;| declared but not defined",
        ".global .u8 g[2] = {1, 2, 3};| ''| more values than elements",
        ".const .u8 c[70000];| ''| 70000 bytes of constants"
      })
  void refusesWhatADriverWould(String declarations, String body, String cause) {
    try (Device device = Device.open(new FakeBackend())) {
      long free = device.freeMemoryBytes();

      assertThatThrownBy(() -> device.loadPtx(module(declarations, body)))
          .isInstanceOf(ModuleLoadException.class)
          .hasMessageContaining(cause);
      assertThat(device.freeMemoryBytes()).isEqualTo(free);
    }
  }

  @Test
  void anEmptyVectorIsRefusedWhenItIsReached() {
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake)) {
      device
          .loadPtx(module("", "match.any.sync.b32 {}, 1, -1;"))
          .kernel("k")
          .launch(Launch.of(1, 1));

      assertThatThrownBy(device::synchronize)
          .hasMessageContaining("its destination is no register");
    }
  }

  @Test
  void refusesSettingsOutOfRange() {
    FakeBackend.Builder builder = FakeBackend.builder();

    assertThatIllegalArgumentException().isThrownBy(() -> builder.devices(0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.failAllocation(0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.timeLimit(Duration.ZERO));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DeviceProfile.T4.with(DeviceAttribute.WARP_SIZE, 64));
  }
}
