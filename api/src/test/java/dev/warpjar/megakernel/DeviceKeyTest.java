package dev.warpjar.megakernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.ptx.ComputeCapability;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DeviceKeyTest {
  private static CudaMegakernelDeviceKey keyWith(String method, Object answer) {
    return CudaMegakernelDeviceKey.from(Cards.h100(Map.of(method, answer)));
  }

  @Test
  void tensorCoresNeedVoltaAndTheBackend() {
    assertThat(keyWith("capability", new ComputeCapability(7, 0)))
        .isEqualTo(new CudaMegakernelDeviceKey(7, 0, 32, true, true, 1024));
    assertThat(keyWith("capability", new ComputeCapability(6, 1)))
        .isEqualTo(new CudaMegakernelDeviceKey(6, 1, 32, true, false, 1024));
    assertThat(keyWith("features", Set.of(DeviceFeature.COOPERATIVE_LAUNCH)))
        .isEqualTo(new CudaMegakernelDeviceKey(9, 0, 32, true, false, 1024));
    assertThat(keyWith("features", Set.of(DeviceFeature.TENSOR_CORES)))
        .isEqualTo(new CudaMegakernelDeviceKey(9, 0, 32, false, true, 1024));
  }

  @Test
  void anEarlierFieldOutranksAllLaterOnes() {
    List<CudaMegakernelDeviceKey> ascending =
        List.of(
            new CudaMegakernelDeviceKey(8, 9, 64, true, true, 1024),
            new CudaMegakernelDeviceKey(10, 0, 64, true, true, 1024),
            new CudaMegakernelDeviceKey(10, 1, 32, true, true, 1024),
            new CudaMegakernelDeviceKey(10, 1, 64, false, true, 1024),
            new CudaMegakernelDeviceKey(10, 1, 64, true, false, 1024),
            new CudaMegakernelDeviceKey(10, 1, 64, true, true, 512),
            new CudaMegakernelDeviceKey(10, 1, 64, true, true, 1024));
    assertThat(ascending.reversed().stream().sorted()).containsExactlyElementsOf(ascending);
  }
}
