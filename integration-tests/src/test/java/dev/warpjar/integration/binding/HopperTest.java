package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.TensorMap;
import dev.warpjar.fake.FakeBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tensor maps, dependent launches and fp8 through generated code, with the fake's checks. */
class HopperTest {
  private final FakeBackend fake = new FakeBackend();
  private final Device gpu = Device.open(fake);
  private final Tiled kernels = Tiled.load(gpu);

  @AfterEach
  void nothingWasFound() {
    gpu.close();
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void aTileOverTheEdgeReadsZeros() {
    var matrix = gpu.allocateFloats(5 * 40);
    matrix.fill(1);
    var sums = gpu.allocateFloats(64);

    TensorMap map = TensorMap.of(matrix, 40, 5).withBox(32, 8); // columns, then rows
    kernels.sumColumns(Launch.of(2, 32), map, sums);

    assertThat(sums.slice(0, 40).toArray()).containsOnly(5);
    assertThat(sums.slice(40, 24).toArray()).containsOnly(0);
  }

  @Test
  void aSizeThatTheDriverTakesAndTheGpuDoesNotIsRefused() {
    var matrix = gpu.allocateFloats(4);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TensorMap.of(matrix, 4, (1L << 31) + 1))
        .withMessageContaining("1 to 2147483648");
  }

  @Test
  void dependentLaunchesPassTheirResultsOn() {
    var x = gpu.allocateFloats(32);
    var y = gpu.allocateFloats(32);
    x.fill(1);

    Launch launch = Launch.of(1, 32).dependent();
    kernels.twice(launch, x, y);
    kernels.twice(launch, y, x); // starts early, and waits in cudaGridDependencySynchronize()

    assertThat(x.toArray()).containsOnly(4);
  }

  @Test
  void aDependentLaunchDoesNotOverlapTheLastUserOfItsNewArray() {
    DeviceStream stream = gpu.defaultStream();
    Launch launch = Launch.of(1, 32).dependent();
    var doubled = gpu.allocateFloats(32);
    try (var old = gpu.pool().on(stream).allocateFloats(32)) {
      old.fill(3);
      kernels.twice(launch, old, doubled);
    }
    var fresh = gpu.pool().on(stream).allocateFloats(32);

    kernels.number(launch, fresh);

    assertThat(doubled.toArray()).containsOnly(6);
    assertThat(fresh.toArray()).startsWith(0, 1, 2);
  }

  /** Halves include every tie between two fp8 values, and all that saturate. */
  @Test
  void javaNarrowsToFp8AsAKernelDoes() {
    float[] values = new float[1 << 16];
    for (int i = 0; i < values.length; i++) {
      values[i] = Float.float16ToFloat((short) i);
    }
    var first = gpu.allocateE4m3s(values.length);
    var second = gpu.allocateE5m2s(values.length);
    kernels.narrow(Launch.of(256, 256), gpu.upload(values), first.asBytes(), second.asBytes());
    byte[] firstBits = first.asBytes().toArray();
    byte[] secondBits = second.asBytes().toArray();

    first.copyFrom(values);
    second.copyFrom(values);

    assertThat(first.asBytes().toArray()).isEqualTo(firstBits);
    assertThat(second.asBytes().toArray()).isEqualTo(secondBits);
  }
}
