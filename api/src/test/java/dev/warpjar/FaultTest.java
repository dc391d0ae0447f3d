package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.warpjar.model.DeviceFaultException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultTest {
  private static final int ILLEGAL_ADDRESS = 700;

  private static DeviceFaultException faultOf(Device gpu) {
    gpu.defaultStream().handle(); // From now on a wait asks the driver.
    return catchThrowableOfType(DeviceFaultException.class, gpu::synchronize);
  }

  @Test
  void aSecondGpuNamesTheFirstOnesLaunches() {
    try (var f = new Fixture<>(new ManualDriver());
        Device second = Device.open(f.gpu.backend(), DeviceOptions.DEFAULT.withOrdinal(1))) {
      second
          .loadPtx(Fixture.PTX.replace("store", "innocent"))
          .kernel("innocent")
          .launch(ONE, second.allocateInts(1), 1);
      f.store.launch(ONE, f.gpu.allocateInts(1), 1);
      f.driver.fault(ILLEGAL_ADDRESS);

      assertThat(faultOf(f.gpu)).hasMessageContaining("store");
      assertThat(catchThrowableOfType(DeviceFaultException.class, second::synchronize))
          .hasMessageContainingAll("Manual 1 is unusable", "a fault on Manual 0", "store")
          .hasMessageNotContaining("innocent");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {214, 220})
  void aHardwareErrorBlamesNoKernel(int code) {
    try (var f = new Fixture<>(new ManualDriver())) {
      f.driver.fault(code);
      assertThat(faultOf(f.gpu))
          .hasMessageContaining("The hardware failed")
          .hasMessageNotContaining("Fix the kernel");
    }
  }
}
