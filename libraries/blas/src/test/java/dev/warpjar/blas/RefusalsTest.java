package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.WarpjarException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  // Any launch would be fatal, so a device that still works proves that nothing ran.
  private final Device device = Device.open(FakeBackend.builder().loseDeviceAtLaunch(1).build());
  private final Blas blas = Blas.open(device);
  private final Matmul matmul = Matmul.of(2, 3, 4);
  private final DeviceArray a = device.allocateFloats(100);
  private final DeviceArray b = device.allocateFloats(100);
  private final DeviceArray c = device.allocateFloats(100);

  @AfterEach
  void nothingRan() {
    device.synchronize();
    device.close();
  }

  private void refuses(
      Matmul product, DeviceArray x, DeviceArray y, DeviceArray z, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> blas.multiply(product, x, y, z))
        .withMessageContainingAll(words);
  }

  @Test
  void shortArrays() {
    refuses(
        matmul,
        a.slice(0, 7),
        b,
        c,
        "m = 2, n = 3, k = 4",
        "A is stored as 2 x 4",
        "8",
        "7 floats");
    refuses(matmul.withTransposedB(), a, b.slice(0, 11), c, "B is stored as 3 x 4", "needs 12");
    refuses(matmul.withBatch(3), a, b, c.slice(0, 17), "C is stored as 3 matrices", "needs 18");
    refuses(matmul.withBatch(5, Long.MAX_VALUE / 2, 0, 6), a, b, c, "A is stored");
  }

  @Test
  void shortLeadingDimensions() {
    refuses(matmul.withLeadingDimensions(4, 3, -3), a, b, c, "C", "leading dimension -3");
    refuses(matmul.withLeadingDimensions(4, 3, 3).withTransposedB(), a, b, c, "B", "3 x 4");
  }

  @Test
  void negativeSizes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.of(1, -2, 3))
        .withMessageContaining("-2");
    assertThatIllegalArgumentException().isThrownBy(() -> matmul.withBatch(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> matmul.withBatch(2, 8, -12, 6));
  }

  @Test
  void wrongTypes() {
    refuses(matmul, a, b.asHalves(), c, "100 floats", "200 halves");
    refuses(matmul, a.asInts(), b.asInts(), c.asInts(), "100 ints");
    refuses(matmul, a, b, c.asDoubles(), "50 doubles");
    refuses(matmul, a.asHalves(), b.asHalves(), c.asBFloat16s(), "200 bfloat16s");
  }

  @Test
  void wrongBiases() {
    for (DeviceArray bias : new DeviceArray[] {b.slice(50, 2), b.asHalves().slice(100, 3)}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.multiply(matmul, a, b, bias, c))
          .withMessageContainingAll(bias.toString(), "2 x 3");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> blas.multiply(matmul, a, b, c.slice(5, 3), c))
        .withMessageContaining("overlaps the bias");
  }

  @Test
  void overlappingOutput() {
    refuses(matmul, a, b, a.slice(7, 6), "C (2 x 3) overlaps A (2 x 4)", "-28 bytes");
    refuses(matmul, a, b, b, "overlaps B");
    refuses(matmul.withBatch(2, 8, 12, 5), a, b, c, "overlap one another", "stride 5");
  }

  @Test
  void whatIsClosedOrAnotherDevices() {
    try (Device other = Device.open(new FakeBackend())) {
      refuses(matmul, a, other.allocateFloats(12), c, "B belongs to another Device");
      refuses(matmul.on(other.defaultStream()), a, b, c, "stream belongs to another Device");
    }
    c.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.multiply(matmul, a, b, c))
        .withMessageContaining("C is a closed array");
    blas.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.multiply(matmul, a, a, b))
        .withMessageContaining("Blas is closed");
  }

  @Test
  void aProductInsideALoan() {
    try (var _ = device.defaultStream().lend()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> blas.multiply(matmul, a, b, c))
          .withMessageContaining("Close the StreamLoan");
    }
  }

  @Test
  void aDemandedPathThatIsNotThere() {
    assertThatThrownBy(() -> blas.multiply(matmul.via(MatmulPath.CUBLAS), a, b, c))
        .isInstanceOf(WarpjarException.class)
        .hasMessageContainingAll("not CUBLAS", "backend fake");
    assertThat(device.isClosed()).isFalse();
  }

  @Test
  void wrongEightBitProducts() {
    refuses(matmul, a.asE4m3s(), b.asBytes(), c, "types differ");
    refuses(matmul, a.asE4m3s(), b.asE5m2s(), c.asInts(), "100 ints", "fp8");
    refuses(matmul.withAlpha(2), a.asBytes(), b.asBytes(), c.asInts(), "0 or 1");
    refuses(matmul.withActivation(Activation.GELU), a.asBytes(), b.asBytes(), c.asInts(), "GELU");
  }

  @Test
  void wrongScales() {
    DeviceArray.OfFloat one = device.allocateFloats(1);
    DeviceArray.OfFloat three = device.allocateFloats(3);
    refuses(matmul.withScales(one, one), a, b, c, "Only fp8 and bytes");
    refuses(matmul.withScales(one, one), a.asBytes(), b.asBytes(), c.asInts(), "neither scales");
    refuses(
        matmul.withScales(three, three), a.asE4m3s(), b.asE4m3s(), c, "A's scales", "Give 1 or 2");
    refuses(
        matmul.withScales(one, c.asFloats().slice(5, 3)),
        a.asE4m3s(),
        b.asE4m3s(),
        c,
        "B's scales overlaps C");
  }
}
