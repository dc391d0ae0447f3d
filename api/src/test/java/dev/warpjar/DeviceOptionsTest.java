package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.warpjar.model.NoDeviceException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Backend;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceOptionsTest {
  private final Backend backend = ManualDriver.backendOf(new ManualDriver());

  @AfterEach
  void clearProperties() {
    System.getProperties().keySet().removeIf(key -> key.toString().startsWith("warpjar."));
  }

  private int ordinalOpenedBy(DeviceOptions options) {
    try (Device gpu = Device.open(backend, options)) {
      return gpu.caps().ordinal();
    }
  }

  @Test
  void aDeviceIsChosenByOrdinalOrUuidAndAnOptionBeatsTheProperty() {
    UUID second = Device.list(backend).get(1).uuid();
    assertThat(ordinalOpenedBy(DeviceOptions.DEFAULT.withUuid(second))).isOne();
    assertThat(ordinalOpenedBy(DeviceOptions.DEFAULT.withDevice("MIG-" + second))).isOne();

    System.setProperty("warpjar.device", "GPU-" + second);
    assertThat(ordinalOpenedBy(DeviceOptions.DEFAULT)).isOne();
    assertThat(ordinalOpenedBy(DeviceOptions.DEFAULT.withOrdinal(0))).isZero();
    System.setProperty("warpjar.device", " 1 ");
    assertThat(ordinalOpenedBy(DeviceOptions.DEFAULT)).isOne();
  }

  @Test
  void anAbsentDeviceListsWhatThereIs() {
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> ordinalOpenedBy(DeviceOptions.DEFAULT.withOrdinal(2)))
        .withMessageContaining("sees 2");
    assertThatExceptionOfType(NoDeviceException.class)
        .isThrownBy(() -> ordinalOpenedBy(DeviceOptions.DEFAULT.withUuid(new UUID(1, 1))))
        .withMessageContaining(Device.list(backend).getFirst().uuid().toString());
  }

  @Test
  void propertiesFillWhatIsUnset() {
    System.setProperty("warpjar.tierLimit", "sm_80");
    System.setProperty("warpjar.forceJit", "true");
    System.setProperty("warpjar.memoryBudget", "1000");

    assertThat(DeviceOptions.DEFAULT.tierLimit()).contains(PtxTier.parse("sm_80"));
    assertThat(DeviceOptions.DEFAULT.forcesJit()).isTrue();
    assertThat(DeviceOptions.DEFAULT.withForcedJit(false).forcesJit()).isFalse();
    try (Device gpu = Device.open(backend)) {
      assertThat(gpu.pool().budgetBytes()).isEqualTo(1000);
    }
  }

  @Test
  void aLoadListenerThatThrowsLeavesNothingLoaded() {
    ManualDriver driver = new ManualDriver();
    DeviceOptions refusing =
        DeviceOptions.DEFAULT.withLoadListener(
            request -> {
              throw new IllegalStateException("not " + request.tier());
            });
    try (Device gpu = Device.open(ManualDriver.backendOf(driver), refusing)) {
      int before = driver.liveObjects();
      assertThatIllegalStateException()
          .isThrownBy(() -> gpu.loadPtx(Fixture.PTX))
          .withMessage("not sm_75");
      gpu.synchronize();
      assertThat(driver.liveObjects()).isEqualTo(before);
    }
  }

  @Test
  void nullIsRefusedAndDoesNotUnsetAnOption() {
    DeviceOptions options = DeviceOptions.DEFAULT;
    assertThatNullPointerException().isThrownBy(() -> options.withUuid(null));
    assertThatNullPointerException().isThrownBy(() -> options.withTierLimit(null));
    assertThatNullPointerException().isThrownBy(() -> options.withLoadListener(null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"device", "tierLimit", "forceJit", "memoryBudget", "trackOrigins"})
  void aBadPropertyIsNamed(String name) {
    System.setProperty("warpjar." + name, "yes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Device.open(backend))
        .withMessageContaining("warpjar." + name + " is 'yes'. Set it to");
  }
}
