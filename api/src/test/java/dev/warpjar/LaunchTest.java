package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static dev.warpjar.model.FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.LaunchException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LaunchTest {
  @AutoClose private final Fixture<ManualDriver> f = new Fixture<>(new ManualDriver());
  private final DeviceArray.OfInt array = f.gpu.upload(new int[] {0});

  @Test
  void zeroElementsLaunchNothing() {
    f.store.launch(Launch.over(0), array, 1);
    assertThat(array.toArray()).containsExactly(0);
    assertThat(Launch.over(257).grid()).isEqualTo(Dim3.of(2));
  }

  @Test
  void aRefusalNamesTheLimit() {
    assertThatExceptionOfType(LaunchException.class)
        .isThrownBy(() -> f.store.launch(Launch.of(1, 2048), array, 1))
        .withMessageContaining("block of 2048 threads exceeds this kernel's 1024");
    assertThatExceptionOfType(LaunchException.class)
        .isThrownBy(() -> f.store.launch(ONE.withSharedBytes(200_000), array, 1))
        .withMessageContaining("102400 at most");
  }

  @Test
  void sharedMemoryAbove48KbNeedsNoOtherStep() {
    f.store.launch(ONE.withSharedBytes(90_000), array, 1);
    f.store.launch(ONE.withSharedBytes(60_000), array, 2);

    assertThat(array.toArray()).containsExactly(2);
    assertThat(f.store.attribute(MAX_DYNAMIC_SHARED_SIZE_BYTES)).isEqualTo(90_000);
  }

  @Test
  void aLimitThatTheUserSetStands() {
    f.store.setAttribute(MAX_DYNAMIC_SHARED_SIZE_BYTES, 50_000);
    assertThatExceptionOfType(LaunchException.class)
        .isThrownBy(() -> f.store.launch(ONE.withSharedBytes(60_000), array, 1))
        .withMessageContaining("exceed this kernel's 50000");
  }

  @Test
  void aMissingFeatureIsNamed() {
    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> f.store.launch(ONE.cooperative(), array, 1))
        .withMessageContaining("COOPERATIVE_LAUNCH");
    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> f.store.launch(ONE.withCluster(Dim3.of(1)), array, 1))
        .withMessageContaining("CLUSTER_LAUNCH");
  }

  @Test
  void argumentsAreCheckedAgainstTheSignature() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> f.store.launch(ONE, array))
        .withMessageContaining("takes 2 arguments and was given 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> f.store.launch(ONE, array, 1L))
        .withMessageContaining("Argument 2 of store is of type Long")
        .withMessageContaining("Pass an int");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> f.module.kernel("stor"))
        .withMessageContaining("Choose from: store");
  }

  @Test
  void anotherDevicesArrayIsRefused() {
    try (Device other = Device.open(ManualDriver.backendOf(f.driver))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> f.store.launch(ONE, other.allocateInts(1), 1))
          .withMessageContaining("another Device");
    }
  }

  @Test
  void aRefusalNamesTheDevicesLimitAndNotAnEarlierLaunchs() {
    f.store.launch(ONE.withSharedBytes(100_000), array, 1);
    assertThatExceptionOfType(LaunchException.class)
        .isThrownBy(() -> f.store.launch(ONE.withSharedBytes(200_000), array, 1))
        .withMessageContaining("102400 at most")
        .withMessageNotContaining("100000");
  }
}
